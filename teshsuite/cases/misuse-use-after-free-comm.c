/* Rank 3 queries a communicator through a copy of the handle after freeing it. */
/* RANKS 4 */
/* END any */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Comm comm, copy;
  int size;

  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  copy = comm;
  MPI_Comm_free(&comm);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 3)
    MPI_Comm_size(copy, &size); /* EXPECT use-after-free 1 3 */

  MPI_Finalize();
  return 0;
}
