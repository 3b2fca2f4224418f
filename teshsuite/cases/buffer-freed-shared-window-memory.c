/* MPI_Win_free releases a shared allocation that a send, a receive and another window still use. An inactive
 * persistent request does not use its buffer. */
/* RANKS 2 */
#include <mpi.h>

enum { VALUE_COUNT = 1 << 16 };

static int* allocate_window(MPI_Win* window)
{
  int* segment;
  MPI_Win_allocate_shared(VALUE_COUNT * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &segment, window);
  return segment;
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank, value = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win window, view;
  MPI_Request request;

  int* segment = allocate_window(&window);
  if (rank == 1)
    MPI_Irecv(segment - VALUE_COUNT, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request); /* RELATED */
  MPI_Win_free(&window);                                                          /* EXPECT buffer-freed 1 1 */
  if (rank == 0)
    MPI_Isend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  segment = allocate_window(&window);
  MPI_Isend(segment, 1, MPI_INT, 1 - rank, 1, MPI_COMM_WORLD, &request);
  MPI_Win_free(&window); /* EXPECT buffer-freed 2 0-1 */
  MPI_Recv(&value, 1, MPI_INT, 1 - rank, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  segment = allocate_window(&window);
  MPI_Win_create(segment, sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &view);
  MPI_Win_free(&window); /* EXPECT buffer-freed 2 0-1 */
  MPI_Win_free(&view);

  segment = allocate_window(&window);
  MPI_Recv_init(segment, 1, MPI_INT, 1 - rank, 2, MPI_COMM_WORLD, &request);
  MPI_Win_free(&window);
  MPI_Request_free(&request);
  MPI_Finalize();
  return 0;
}
