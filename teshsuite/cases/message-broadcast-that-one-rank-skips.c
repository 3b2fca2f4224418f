/* The last rank calls only one of two broadcasts. */
/* RANKS 3 */
/* OPTIONS --cfg=smpi/simulate-computation:no */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int value = 0;
  MPI_Bcast(&value, 1, MPI_INT, 1, MPI_COMM_WORLD);
  if (rank != 2)
    MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD); /* EXPECT message 2 0-1 */

  MPI_Finalize();
  return 0;
}
