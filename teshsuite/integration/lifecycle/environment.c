/* The argument names a scenario, which ends the run or reads the clock. A comment labels the expected source line. */
#include <mpi.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char* scenario;

static int is_scenario(const char* name)
{
  return strcmp(scenario, name) == 0;
}

static void* call_from_thread(void* rank)
{
  MPI_Comm_rank(MPI_COMM_WORLD, rank); /* thread */
  return NULL;
}

static sigjmp_buf recovery_point;

static void recover_from_signal(int number)
{
  siglongjmp(recovery_point, number);
}

static void* complete_after_signal(void* request)
{
  pause();
  MPI_Grequest_complete(*(MPI_Request*)request);
  return NULL;
}

static int ignore_callback()
{
  return MPI_SUCCESS;
}

static void wait_for_thread(void)
{
  MPI_Request request;
  pthread_t thread;
  MPI_Grequest_start((MPI_Grequest_query_function*)ignore_callback, (MPI_Grequest_free_function*)ignore_callback,
                     (MPI_Grequest_cancel_function*)ignore_callback, NULL, &request);
  if (pthread_create(&thread, NULL, complete_after_signal, &request) == 0)
    MPI_Wait(&request, MPI_STATUS_IGNORE); /* completing-thread */
}

static void call_unsupported(void)
{
  int value = 0;
  MPI_Comm children;
  pthread_t thread;
  if (is_scenario("spawn")) {
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Comm_spawn("worker", MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_SELF, &children, NULL); /* spawn */
    MPI_Close_port("port");
  }
  if (is_scenario("completing-thread"))
    wait_for_thread();
  if (is_scenario("recovering-handler") && sigsetjmp(recovery_point, 1) == 0) {
    signal(SIGABRT, recover_from_signal);
    MPI_Close_port("port"); /* recovering-handler */
  }
  if (is_scenario("tool"))
    MPI_T_init_thread(MPI_THREAD_SINGLE, &value); /* tool */
  if (is_scenario("thread") && pthread_create(&thread, NULL, call_from_thread, &value) == 0)
    pthread_join(thread, NULL);
}

static void raise_errors(void)
{
  int code = 0;
  MPI_Comm comm, copy;
  if (is_scenario("added-code")) {
    MPI_Add_error_code(MPI_ERR_ARG, &code);
    MPI_Add_error_string(code, "halo_width is negative");
    MPI_Comm_call_errhandler(MPI_COMM_WORLD, code); /* added-code */
  }
  if (is_scenario("freed")) {
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    copy = comm;
    MPI_Comm_free(&comm);
    MPI_Barrier(copy); /* freed */
  }
  if (is_scenario("tag"))
    printf("tag error: %d\n", MPI_Send(&code, 1, MPI_INT, 0, -1, MPI_COMM_WORLD) == MPI_ERR_TAG); /* tag */
}

static void read_clock(void)
{
  double start = MPI_Wtime(), sum = 0;
  while (is_scenario("polling") && MPI_Wtime() < start + 60)
    sum++;
  for (int i = 0; is_scenario("timing") && i < 100000; i++) {
    double before = MPI_Wtime();
    sum += MPI_Wtime() - before;
  }
  printf("elapsed: %.9f\n", MPI_Wtime() - start);
  if (is_scenario("polling"))
    printf("iterations: %.0f\n", sum);
}

int main(int argc, char** argv)
{
  int rank = 0;
  scenario = argv[1];
  if (is_scenario("early"))
    MPI_Comm_rank(MPI_COMM_WORLD, &rank); /* early */
  if (is_scenario("early-abort"))
    MPI_Abort(MPI_COMM_WORLD, 1); /* early-abort */
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    call_unsupported();
    raise_errors();
    read_clock();
  }
  if (is_scenario("self-abort") && rank == 0)
    MPI_Abort(MPI_COMM_SELF, 1); /* self-abort */
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  if (is_scenario("late"))
    MPI_Barrier(MPI_COMM_WORLD); /* late */
  printf("rank %d has ended\n", rank);
  return 0;
}
