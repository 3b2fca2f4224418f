/* A lock on all ranks, and a transfer after the last fence. */
/* RANKS 2 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int cells[2] = {0};
  MPI_Win fenced;
  MPI_Win_create(cells, sizeof cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &fenced);
  MPI_Win_fence(0, fenced);
  MPI_Put(&rank, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, fenced);
  MPI_Win_fence(0, fenced);
  MPI_Put(&rank, 1, MPI_INT, 1 - rank, 1, 1, MPI_INT, fenced); /* EXPECT epoch 2 0-1 */
  MPI_Win_free(&fenced);                                       /* RELATED */

  MPI_Win locked;
  MPI_Win_create(cells, sizeof cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &locked);
  MPI_Win_lock_all(0, locked); /* EXPECT epoch 2 0-1 */
  MPI_Win_free(&locked);       /* RELATED */

  MPI_Finalize();
  return 0;
}
