/* Correct code: the wait precedes the send in the source, and the buffer is in scope at both. */
/* RANKS 2 */
/* WATCHED */
#include <mpi.h>

enum { STEP_COUNT = 3 };

static void send_in_loop(void)
{
  MPI_Request request = MPI_REQUEST_NULL;
  int value;
  for (int step = 0; step <= STEP_COUNT; step++) {
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    value = step;
    if (step < STEP_COUNT)
      MPI_Isend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
  }
}

/* The lifetime of `value` is its whole block, so the goto does not end it. */
static void send_with_goto(void)
{
  MPI_Request request = MPI_REQUEST_NULL;
  int step = 0;
next_step:
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  int value = step;
  if (step++ < STEP_COUNT) {
    MPI_Isend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    goto next_step;
  }
}

/* An optimiser may merge the two waits. */
__attribute__((noipa)) static void send_unless_idle(int is_idle, MPI_Request* request)
{
  if (is_idle) {
    MPI_Wait(request, MPI_STATUS_IGNORE);
    return;
  }
  int value = 0;
  MPI_Isend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, request);
  MPI_Wait(request, MPI_STATUS_IGNORE);
}

static void wait_for_request(MPI_Request* request)
{
  MPI_Wait(request, MPI_STATUS_IGNORE);
}

/* The cleanup runs at the end of the block, but may have the line of its declaration. */
static inline __attribute__((always_inline)) void send_with_cleanup(void)
{
  __attribute__((cleanup(wait_for_request))) MPI_Request request;
  int value = 0;
  MPI_Isend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank, value;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank == 0) {
    send_in_loop();
    send_with_goto();
    send_with_cleanup();
  }
  send_unless_idle(rank, &request);
  for (int index = 0; rank == 1 && index < 2 * STEP_COUNT + 2; index++)
    MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
