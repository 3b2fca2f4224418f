/* Correct code that checks MPI's guarantees on every schedule. It runs on 3 ranks. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CHECK(condition) check_condition(condition, __LINE__)
#define WORLD MPI_COMM_WORLD

enum { RANKS = 3, ROUNDS = 4 };

static int rank;
static int next;
static int previous;

static void check_condition(int is_true, int line)
{
  if (!is_true) {
    fprintf(stderr, "broken promise at line %d\n", line);
    MPI_Abort(WORLD, 1);
  }
}

static void poll_until_done(MPI_Request* request, MPI_Status* status)
{
  for (int done = 0; !done;)
    MPI_Test(request, &done, status);
}

static void check_message_order(void)
{
  int expected[RANKS] = {0};
  for (int i = 0; rank != 0 && i < ROUNDS; i++)
    MPI_Send(&i, 1, MPI_INT, 0, i, WORLD);
  for (int i = 0, value = 0; rank == 0 && i < (RANKS - 1) * ROUNDS; i++) {
    MPI_Status status;
    MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
    CHECK(value == expected[status.MPI_SOURCE]++ && status.MPI_TAG == value);
  }
}

static void check_buffered_sends_and_probes(void)
{
  int found = 0;
  int value = 0;
  MPI_Request request;
  MPI_Bsend(&rank, 1, MPI_INT, next, 1, WORLD);
  MPI_Ibsend(&rank, 1, MPI_INT, next, 2, WORLD, &request);
  MPI_Test(&request, &found, MPI_STATUS_IGNORE);
  CHECK(found);
  MPI_Recv(&value, 1, MPI_INT, previous, 2, WORLD, MPI_STATUS_IGNORE);
  MPI_Status status;
  MPI_Iprobe(previous, 1, WORLD, &found, &status);
  CHECK(found && status.MPI_SOURCE == previous); /* it was sent before one that has arrived */
  MPI_Iprobe(MPI_ANY_SOURCE, 1, WORLD, &found, &status);
  CHECK(found);
  MPI_Recv(&value, 1, MPI_INT, previous, 1, WORLD, MPI_STATUS_IGNORE);
}

static void check_sendrecv_progress(void)
{
  MPI_Datatype every_other;
  MPI_Type_vector(2, 1, 2, MPI_INT, &every_other);
  MPI_Type_commit(&every_other);
  int cells[4] = {rank, -1, rank, -1};
  MPI_Status status;
  MPI_Sendrecv_replace(cells, 1, every_other, next, 3, MPI_ANY_SOURCE, 3, WORLD, &status);
  CHECK(cells[0] == previous && cells[1] == -1 && cells[2] == previous && status.MPI_SOURCE == previous);
  MPI_Sendrecv(&rank, 1, MPI_INT, rank == RANKS - 1 ? MPI_PROC_NULL : next, 4, cells, 1, MPI_INT,
               rank == 0 ? MPI_PROC_NULL : previous, 4, WORLD, &status);
  CHECK(status.MPI_SOURCE == (rank == 0 ? MPI_PROC_NULL : previous));
  MPI_Type_free(&every_other);
}

static void check_persistent_completion(void)
{
  int in = 0;
  int out = 0;
  MPI_Request requests[2];
  MPI_Recv_init(&in, 1, MPI_INT, previous, 5, WORLD, &requests[0]);
  MPI_Send_init(&out, 1, MPI_INT, next, 5, WORLD, &requests[1]);
  for (int round = 0; round < ROUNDS; round++) {
    int indexes[3];
    out = round;
    MPI_Startall(2, requests);
    for (int i = 0; i < 3; i++)
      MPI_Waitany(2, requests, &indexes[i], MPI_STATUS_IGNORE);
    CHECK(indexes[0] + indexes[1] == 1 && indexes[2] == MPI_UNDEFINED && in == round);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}

static void check_freed_send_delivery(void)
{
  int value = -1;
  MPI_Request request;
  MPI_Isend(&rank, 1, MPI_INT, next, 6, WORLD, &request);
  MPI_Request_free(&request);
  MPI_Recv(&value, 1, MPI_INT, previous, 6, WORLD, MPI_STATUS_IGNORE);
  CHECK(value == previous);
}

/* SMPI's own MPI_Testall and MPI_Request_get_status violate these guarantees. */
static void check_poll_results(void)
{
  int in[2] = {-1, -1};
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Irecv(&in[0], 1, MPI_INT, MPI_ANY_SOURCE, 7, WORLD, &requests[0]);
  MPI_Irecv(&in[1], 1, MPI_INT, MPI_ANY_SOURCE, 8, WORLD, &requests[1]);
  MPI_Send(&rank, 1, MPI_INT, next, 7, WORLD);
  int done = 0;
  while (!done)
    MPI_Request_get_status(requests[0], &done, statuses);
  CHECK(statuses[0].MPI_SOURCE == previous);
  MPI_Testall(2, requests, &done, statuses);
  CHECK(!done && requests[0] != MPI_REQUEST_NULL);
  MPI_Barrier(WORLD);
  MPI_Send(&rank, 1, MPI_INT, next, 8, WORLD);
  while (!done)
    MPI_Testall(2, requests, &done, statuses);
  CHECK(statuses[0].MPI_TAG == 7 && statuses[1].MPI_TAG == 8 && in[0] == previous && in[1] == previous);
}

static void check_receive_cancellation(void)
{
  int value = -1;
  int cancelled = 0;
  MPI_Request request;
  MPI_Status status;
  MPI_Bsend(&rank, 1, MPI_INT, next, 9, WORLD);
  MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 9, WORLD, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, &status);
  MPI_Test_cancelled(&status, &cancelled);
  if (cancelled)
    MPI_Recv(&value, 1, MPI_INT, previous, 9, WORLD, MPI_STATUS_IGNORE);
  CHECK(value == previous);
}

/* Rank 2 enters the barrier only after rank 1 has been given another request. */
static void check_progress_during_ibarrier(void)
{
  int value = 0;
  int index = 0;
  MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  if (rank == 2)
    MPI_Ssend(&rank, 1, MPI_INT, 1, 10, WORLD);
  if (rank == 2)
    MPI_Recv(&value, 1, MPI_INT, 1, 11, WORLD, MPI_STATUS_IGNORE);
  MPI_Ibarrier(WORLD, &requests[0]);
  if (rank == 1) {
    MPI_Irecv(&value, 1, MPI_INT, 2, 10, WORLD, &requests[1]);
    MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
    CHECK(index == 1);
    MPI_Send(&rank, 1, MPI_INT, 2, 11, WORLD);
  }
  MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
  CHECK(index == 0);
}

static void check_barrier_synchronization(void)
{
  MPI_Request request;
  if (rank == RANKS - 1)
    sleep(1);
  double entered = MPI_Wtime();
  MPI_Ibarrier(WORLD, &request);
  poll_until_done(&request, MPI_STATUS_IGNORE);
  double left = MPI_Wtime();
  MPI_Allreduce(MPI_IN_PLACE, &entered, 1, MPI_DOUBLE, MPI_MAX, WORLD);
  CHECK(left >= entered);
}

int main(int argc, char** argv)
{
  static void (*const parts[])(void) = {
      check_message_order,         check_buffered_sends_and_probes, check_sendrecv_progress,
      check_persistent_completion, check_freed_send_delivery,       check_poll_results,
      check_receive_cancellation,  check_progress_during_ibarrier,  check_barrier_synchronization};
  static char space[4 * (sizeof(int) + MPI_BSEND_OVERHEAD)];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Buffer_attach(space, sizeof space);
  next = (rank + 1) % RANKS;
  previous = (rank + RANKS - 1) % RANKS;
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
    parts[i]();
    MPI_Barrier(WORLD);
  }
  MPI_Finalize();
  return 0;
}
