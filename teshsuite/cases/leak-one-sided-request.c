/* The requests of a put and of an accumulate are never waited for. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int cells[4] = {0}, value = rank, old = 0;
  MPI_Win window;
  MPI_Request waited, leaked, lost;
  MPI_Win_create(cells, sizeof cells, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_lock_all(0, window);
  MPI_Rget(&old, 1, MPI_INT, rank ^ 1, 0, 1, MPI_INT, window, &waited);
  MPI_Wait(&waited, MPI_STATUS_IGNORE);
  MPI_Rput(&value, 1, MPI_INT, rank ^ 1, 1, 1, MPI_INT, window, &leaked); /* EXPECT request 4 0-3 */
  /* clang-format off */
  MPI_Rget_accumulate(&value, 1, MPI_INT, &old, 1, MPI_INT, rank ^ 1, 2, 1, MPI_INT, MPI_SUM, window, &lost); /* EXPECT request 4 0-3 */
  /* clang-format on */
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);

  MPI_Finalize();
  return 0;
}
