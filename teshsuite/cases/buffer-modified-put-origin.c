/* One variable is the origin buffer of two puts in one epoch. */
/* RANKS 2 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int cells[8] = {0};
  MPI_Win window;
  MPI_Win_create(cells, sizeof cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  int value = 1, other = 2;
  MPI_Put(&value, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, window); /* EXPECT buffer-modified 2 0-1 */
  value = other;
  MPI_Put(&other, 1, MPI_INT, 1 - rank, 1, 1, MPI_INT, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);

  MPI_Finalize();
  return 0;
}
