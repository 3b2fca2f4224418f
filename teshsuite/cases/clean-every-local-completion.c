/* Each call that completes a one-sided transfer locally releases its buffer. */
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
  int peer = 1 - rank, value = 1;
  MPI_Request request;
  MPI_Win_lock(MPI_LOCK_SHARED, peer, 0, window);
  MPI_Put(&value, 1, MPI_INT, peer, 0, 1, MPI_INT, window);
  MPI_Win_flush_local(peer, window);
  value++;
  MPI_Put(&value, 1, MPI_INT, peer, 1, 1, MPI_INT, window);
  MPI_Win_flush(peer, window);
  value++;
  MPI_Rput(&value, 1, MPI_INT, peer, 2, 1, MPI_INT, window, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  value++;
  MPI_Accumulate(&value, 1, MPI_INT, peer, 3, 1, MPI_INT, MPI_SUM, window);
  MPI_Win_unlock(peer, window);
  value++;
  MPI_Win_lock_all(0, window);
  MPI_Get(&value, 1, MPI_INT, peer, 7, 1, MPI_INT, window);
  MPI_Win_flush_local_all(window);
  MPI_Put(&value, 1, MPI_INT, peer, 4, 1, MPI_INT, window);
  MPI_Win_flush_all(window);
  value++;
  MPI_Win_unlock_all(window);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_fence(0, window);
  MPI_Put(&value, 1, MPI_INT, peer, 5, 1, MPI_INT, window);
  MPI_Win_fence(0, window);
  value++;
  MPI_Win_free(&window);

  MPI_Finalize();
  return 0;
}
