/* Rank 1 frees a datatype a second time through a copy of the handle. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Datatype type, copy;

  MPI_Type_contiguous(2, MPI_INT, &type);
  copy = type;
  MPI_Type_free(&type);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1)
    MPI_Type_free(&copy); /* EXPECT double-free 1 1 */

  MPI_Finalize();
  return 0;
}
