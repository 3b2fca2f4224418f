/* The root never calls the reduction, so the contributions of the other ranks are unreceived. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int sum = 0;
  if (rank != 0)
    MPI_Reduce(&rank, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD); /* EXPECT message 3 1-3 */

  MPI_Finalize();
  return 0;
}
