/* The receive buffer is cleared after the receive has been posted. */
/* RANKS 2 */
/* WATCHED */
#include <mpi.h>
#include <string.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  char receive_buffer[64], greeting[64] = "hello";
  MPI_Request request;
  MPI_Irecv(receive_buffer, sizeof receive_buffer, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD, &request);
  memset(receive_buffer, 0, sizeof receive_buffer); /* EXPECT buffer-access 2 0-1 */
  MPI_Send(greeting, sizeof greeting, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Finalize();
  return 0;
}
