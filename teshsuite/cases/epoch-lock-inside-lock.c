/* The second shared lock is on the same target as the first. */
/* RANKS 2 */
/* END any */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int cell = 0;
  MPI_Win window;
  MPI_Win_create(&cell, sizeof cell, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  if (rank == 0) {
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, window); /* RELATED */
    MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, window); /* EXPECT epoch 1 0 */
    MPI_Win_unlock(1, window);
    MPI_Win_unlock(1, window);
    MPI_Win_unlock(0, window);
  }
  MPI_Win_free(&window);

  MPI_Finalize();
  return 0;
}
