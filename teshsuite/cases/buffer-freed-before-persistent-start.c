/* The buffers of two inactive requests are freed, and one of those is started again, twice. */
/* RANKS 2 */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int* unused = calloc(4, sizeof *unused);
  int* receive_buffer = calloc(4, sizeof *receive_buffer);
  MPI_Request requests[2];
  MPI_Recv_init(receive_buffer, 4, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]); /* RELATED */
  MPI_Recv_init(unused, 4, MPI_INT, 1 - rank, 1, MPI_COMM_WORLD, &requests[1]);
  free(unused);
  free(receive_buffer); /* EXPECT buffer-freed 2 0-1 */
  for (int round = 0; round < 2; round++) {
    const int send_buffer[4] = {-1, -1, -1, -1};
    MPI_Start(&requests[0]);
    MPI_Send(send_buffer, 4, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);

  MPI_Finalize();
  return 0;
}
