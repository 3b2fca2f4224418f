/* The result of a get is printed before the fence. */
/* RANKS 2 */
/* WATCHED */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int cells[8] = {0};
  MPI_Win window;
  MPI_Win_create(cells, sizeof cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  static int fetched;
  MPI_Win_fence(0, window);
  MPI_Get(&fetched, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, window);
  printf("%d\n", fetched); /* EXPECT buffer-access 2 0-1 */
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);

  MPI_Finalize();
  return 0;
}
