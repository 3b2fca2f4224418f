/* A wildcard receive matches the first of two sends, so the second is unreceived. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int in = 0;
  if (rank == 0) {
    MPI_Send(&rank, 1, MPI_INT, 1, 7, MPI_COMM_WORLD);
    MPI_Send(&rank, 1, MPI_INT, 1, 3, MPI_COMM_WORLD); /* EXPECT message 1 0 */
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1)
    MPI_Recv(&in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);

  MPI_Finalize();
  return 0;
}
