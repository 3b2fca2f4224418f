/* Ranks 0 and 1 each wait for the lock that the other holds, and rank 2 for a post that never comes. */
/* RANKS 3 */
/* END deadlock */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank, cell = 0;
  MPI_Win window;
  MPI_Group group;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_create(&cell, sizeof cell, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_get_group(window, &group);
  if (rank < 2)
    MPI_Win_lock(rank == 0 ? MPI_LOCK_SHARED : MPI_LOCK_EXCLUSIVE, rank, 0, window);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank < 2)
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1 - rank, 0, window); /* EXPECT stuck 2 0-1 */
  else
    MPI_Win_start(group, 0, window); /* EXPECT stuck 1 2 */
  MPI_Finalize();
  return 0;
}
