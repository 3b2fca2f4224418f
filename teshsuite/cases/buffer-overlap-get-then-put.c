/* A value is the origin of a put before the get that fetches it is complete. */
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
  int value = 0;
  MPI_Win_lock_all(0, window);
  MPI_Get(&value, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, window); /* RELATED */
  MPI_Put(&value, 1, MPI_INT, 1 - rank, 1, 1, MPI_INT, window); /* EXPECT buffer-overlap 2 0-1 */
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);

  MPI_Finalize();
  return 0;
}
