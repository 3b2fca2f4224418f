/* The message would overwrite the stack frame that reuses the array's address, and the run must not crash. */
/* RANKS 2 */
#include <mpi.h>
#include <string.h>

static void post_receive(int source, MPI_Request* request)
{
  int receive_buffer[256];
  MPI_Irecv(receive_buffer, 256, MPI_INT, source, 0, MPI_COMM_WORLD, request); /* EXPECT buffer-freed 2 0-1 */
}

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Request request;
  post_receive(1 - rank, &request);
  static int send_buffer[256];
  memset(send_buffer, 0xff, sizeof send_buffer);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Send(send_buffer, 256, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Finalize();
  return 0;
}
