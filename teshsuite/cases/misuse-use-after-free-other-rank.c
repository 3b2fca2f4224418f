/* END any */
/* RANKS 4 */
/* No rank creates a handle between its own free and its use; only the other ranks do. */
#include <mpi.h>
int main(int argc, char** argv)
{
  MPI_Datatype column, copy;
  int size;
  MPI_Init(&argc, &argv);
  for (int step = 0; step < 1; step++) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_vector(4 + rank, 1, 4, MPI_INT, &column);
    copy = column;
    if (rank == 0)
      MPI_Type_free(&column);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
      MPI_Type_size(copy, &size); /* EXPECT use-after-free 1 0 */
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank != 0)
      MPI_Type_free(&column);
  }
  MPI_Finalize();
  return 0;
}
