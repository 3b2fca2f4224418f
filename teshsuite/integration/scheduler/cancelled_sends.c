/* Correct code that cancels sends, and checks that each is either cancelled or delivered. It runs on 3 ranks. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check_condition(condition, __LINE__)

enum { TAG = 7, RESULT_TAG, SMALL = 1, LARGE = 1 << 22 };

typedef int send_call(const void*, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request*);

static MPI_Comm comm;
static int rank;

static void check_condition(int is_true, int line)
{
  if (!is_true) {
    fprintf(stderr, "broken promise at line %d\n", line);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

static int cancel_send(MPI_Request* request)
{
  int cancelled = 0;
  MPI_Status status;
  MPI_Cancel(request);
  MPI_Wait(request, &status);
  MPI_Test_cancelled(&status, &cancelled);
  return cancelled;
}

static void expect_message(int value, int source, int tag)
{
  int received = -1;
  MPI_Recv(&received, 1, MPI_INT, source, tag, comm, MPI_STATUS_IGNORE);
  CHECK(received == value);
}

static void check_later_message(send_call* send, int count)
{
  MPI_Request request;
  if (rank == 0) {
    int* cells = calloc(count, sizeof *cells);
    send(cells, count, MPI_INT, 1, TAG, comm, &request);
    CHECK(cancel_send(&request));
    free(cells);
  }
  MPI_Barrier(comm);
  if (rank == 0)
    MPI_Send(&count, 1, MPI_INT, 1, TAG, comm);
  if (rank == 1)
    expect_message(count, 0, TAG);
}

static void check_adjacent_messages(void)
{
  static const int values[] = {10, 11, 12, 13};
  MPI_Request requests[4];
  for (int i = 0; rank == 0 && i < 4; i++)
    MPI_Isend(&values[i], 1, MPI_INT, 1, TAG, comm, &requests[i]);
  if (rank == 0)
    CHECK(cancel_send(&requests[2]) && cancel_send(&requests[1]));
  MPI_Barrier(comm);
  if (rank == 0)
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  if (rank == 1) {
    expect_message(values[0], MPI_ANY_SOURCE, MPI_ANY_TAG);
    MPI_Probe(0, TAG, comm, MPI_STATUS_IGNORE);
    expect_message(values[3], MPI_ANY_SOURCE, MPI_ANY_TAG);
  }
}

static void check_persistent_restart(void)
{
  int value = 0;
  MPI_Request request;
  if (rank == 0) {
    MPI_Send_init(&value, 1, MPI_INT, 1, TAG, comm, &request);
    MPI_Start(&request);
    CHECK(cancel_send(&request));
  } else {
    MPI_Recv_init(&value, 1, MPI_INT, rank == 1 ? 0 : MPI_PROC_NULL, TAG, comm, &request);
  }
  MPI_Barrier(comm);
  value = rank == 0;
  MPI_Start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(value == (rank != 2));
  MPI_Request_free(&request);
}

static void check_racing_receive(int count, int blocks)
{
  int* cells = calloc(count, sizeof *cells);
  MPI_Request request;
  if (rank == 0) {
    cells[0] = 1;
    MPI_Isend(cells, count, MPI_INT, 1, TAG, comm, &request);
    int cancelled = cancel_send(&request);
    if (cancelled)
      MPI_Send(&(int){2}, 1, MPI_INT, 1, TAG, comm);
    MPI_Send(&(int){cancelled ? 2 : 1}, 1, MPI_INT, 1, RESULT_TAG, comm);
  } else if (rank == 1 && blocks) {
    MPI_Recv(cells, count, MPI_INT, MPI_ANY_SOURCE, TAG, comm, MPI_STATUS_IGNORE);
  } else if (rank == 1) {
    MPI_Irecv(cells, count, MPI_INT, 0, TAG, comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  if (rank == 1)
    expect_message(cells[0], 0, RESULT_TAG);
  free(cells);
}

/* Nothing is received after this, so the run ends with a message that is both probed and cancelled. */
static void check_probed_message(void)
{
  int cancelled = 0;
  MPI_Request request;
  if (rank == 0)
    MPI_Issend(&rank, 1, MPI_INT, 1, TAG, comm, &request);
  if (rank == 1)
    MPI_Probe(0, TAG, comm, MPI_STATUS_IGNORE);
  MPI_Barrier(comm);
  if (rank == 0)
    cancelled = cancel_send(&request);
  CHECK(cancelled == (rank == 0));
}

static void run_scenarios(void)
{
  check_later_message(MPI_Isend, SMALL);
  check_later_message(MPI_Isend, LARGE);
  check_later_message(MPI_Issend, SMALL);
  check_later_message(MPI_Ibsend, SMALL);
  MPI_Barrier(comm);
  check_adjacent_messages();
  MPI_Barrier(comm);
  check_persistent_restart();
  for (int variant = 0; variant < 4; variant++) {
    MPI_Barrier(comm);
    check_racing_receive(variant < 2 ? SMALL : LARGE, variant % 2);
  }
  MPI_Barrier(comm);
  check_probed_message();
}

int main(int argc, char** argv)
{
  static char space[sizeof(int) + MPI_BSEND_OVERHEAD];
  MPI_Init(&argc, &argv);
  MPI_Buffer_attach(space, sizeof space);
  comm = MPI_COMM_WORLD;
  MPI_Comm_rank(comm, &rank);
  run_scenarios();
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &comm);
  MPI_Comm_rank(comm, &rank);
  run_scenarios();
  MPI_Comm_free(&comm);
  MPI_Finalize();
  return 0;
}
