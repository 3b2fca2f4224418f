/* One rank misuses its handle of the world's group, while the other ranks still hold theirs. */
/* RANKS 4 */
/* SKIP shared-globals */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int size = 0;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Group group, copy;
  MPI_Comm_group(MPI_COMM_WORLD, &group);
  copy = group;
  if (rank == 1)
    MPI_Group_free(&group);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) {
    MPI_Group_size(copy, &size); /* EXPECT use-after-free 1 1 */
    MPI_Group_free(&copy);       /* EXPECT double-free 1 1 */
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank != 1)
    MPI_Group_free(&group);

  MPI_Finalize();
  return 0;
}
