/* Rank 1 terminates the run in the scenario that the argument names. A comment labels the expected source line. */
#include <mpi.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xbt/asserts.h>

/* Included last, since newer SMPI headers redefine assert as a no-op without the model checker. */
#include <assert.h>

static const char* scenario;
static volatile int* volatile null_pointer;
static sigjmp_buf recovery;

static int is_scenario(const char* name)
{
  return strcmp(scenario, name) == 0;
}

static void handle_signal(int number)
{
  /* NOLINTBEGIN(bugprone-signal-handler): as libraries do */
  if (is_scenario("handler-mpi-abort"))
    MPI_Abort(MPI_COMM_WORLD, 59);
  if (is_scenario("handler-exit"))
    exit(1);
  if (is_scenario("handler-abort"))
    abort();
  if (is_scenario("handler-recovers"))
    siglongjmp(recovery, 1);
  /* NOLINTEND(bugprone-signal-handler) */
  if (is_scenario("handler-default"))
    signal(number, SIG_DFL);
}

static int overflow_stack(int depth) /* NOLINT(misc-no-recursion) */
{
  volatile int padding[64] = {depth};
  return depth < 0 ? 0 : overflow_stack(depth + 1) + padding[0];
}

static int crash_on_delete(MPI_Comm comm, int keyval, void* value, void* state)
{
  return *null_pointer; /* callback */
}

static void __attribute__((destructor)) abort_in_destructor(void)
{
  if (is_scenario("destructor"))
    abort(); /* destructor */
}

static void misuse_mpi(void)
{
  int values[4] = {0};
  float real = 0;
  MPI_Request requests[2];
  MPI_Datatype type;
  if (is_scenario("rank"))
    MPI_Send(values, 1, MPI_INT, 99, 0, MPI_COMM_WORLD); /* rank */
  if (is_scenario("uncommitted")) {
    MPI_Type_contiguous(2, MPI_INT, &type);
    MPI_Send(values, 1, type, 0, 0, MPI_COMM_WORLD); /* uncommitted */
  }
  if (is_scenario("truncation"))
    MPI_Recv(values, 1, MPI_INT, 0, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* truncation */
  if (is_scenario("mismatch")) {
    MPI_Irecv(values, 4, MPI_INT, 0, 2, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&real, 1, MPI_FLOAT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); /* mismatch */
  }
  if (is_scenario("simgrid"))
    xbt_die("simulation failed"); /* simgrid */
  if (is_scenario("callback")) {
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, crash_on_delete, values, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, *values, NULL);
    MPI_Comm_delete_attr(MPI_COMM_SELF, *values);
  }
}

static void terminate_process(void)
{
  if (strncmp(scenario, "handler", strlen("handler")) == 0) {
    signal(SIGSEGV, handle_signal);
    signal(SIGABRT, is_scenario("handler-returns") ? handle_signal : SIG_DFL);
    if (is_scenario("handler-overflow"))
      overflow_stack(0);
    if (is_scenario("handler-returns"))
      abort(); /* handler-returns */
    if (sigsetjmp(recovery, 1) == 0)
      *null_pointer = 1;          /* handler */
    MPI_Abort(MPI_COMM_WORLD, 1); /* handler-recovers */
  }
  if (is_scenario("threads")) {
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < 100; i++)
      null_pointer[i] = 0; /* threads */
  }
  if (is_scenario("buffered") && freopen("errors.log", "w", stderr) != NULL)
    *null_pointer = 1; /* buffered */
  if (is_scenario("_Exit"))
    _Exit(0);
  if (is_scenario("quick_exit"))
    quick_exit(0);
  assert(!is_scenario("assert")); /* assert */
  if (atoi(scenario) != 0)
    raise(atoi(scenario)); /* signal */
}

int main(int argc, char** argv)
{
  scenario = strdup(argv[1]); /* SMPI frees the arguments before the destructors run */
  int rank = 0;
  int values[4] = {0};
  MPI_Info info;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Info_create(&info);
  if (rank == 0) {
    MPI_Send(values, 1, MPI_INT, 1, 1, MPI_COMM_WORLD); /* short-send */
    MPI_Send(values, 4, MPI_INT, 1, 2, MPI_COMM_WORLD); /* long-send */
  } else {
    misuse_mpi();
    terminate_process();
    for (int i = 0; i < 2; i++)
      MPI_Recv(values, 4, MPI_INT, 0, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Info_free(&info);
  return MPI_Finalize();
}
