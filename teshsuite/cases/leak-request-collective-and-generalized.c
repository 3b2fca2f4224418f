/* A non-blocking barrier and a generalized request are never waited for. */
/* RANKS 4 */
#include <mpi.h>
#include <stddef.h>

static int query_status(void* state, MPI_Status* status)
{
  return MPI_SUCCESS;
}
static int free_state(void* state)
{
  return MPI_SUCCESS;
}
static int cancel_request(void* state, int complete)
{
  return MPI_SUCCESS;
}

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Request barrier, task;

  MPI_Ibarrier(MPI_COMM_WORLD, &barrier); /* EXPECT request 4 0-3 */
  if (rank == 1) {
    MPI_Grequest_start(query_status, free_state, cancel_request, NULL, &task); /* EXPECT request 1 1 */
    MPI_Grequest_complete(task);
  }
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Finalize();
  return 0;
}
