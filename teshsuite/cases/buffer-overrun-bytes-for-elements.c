/* The block has 100 bytes where 100 doubles were meant. */
/* RANKS 2 */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  static double receive_buffer[100];
  double* values = calloc(100, 1); /* RELATED */
  if (rank == 0)
    MPI_Send(values, 100, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD); /* EXPECT buffer-overrun 1 0 */
  else
    MPI_Recv(receive_buffer, 100, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  free(values);

  MPI_Finalize();
  return 0;
}
