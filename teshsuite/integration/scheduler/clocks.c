/* Correct programs that read the clock. The arguments name the scenario and the clock. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define REQUIRE(condition) ((condition) ? (void)0 : (printf("failed: %s\n", #condition), (void)MPI_Abort(WORLD, 1)))

enum { TIMEOUT_SECONDS = 5 };

static int rank;
static const char* clock_name;

static double read_clock(void)
{
  struct timeval microseconds;
  struct timespec nanoseconds;
  if (strcmp(clock_name, "gettimeofday") == 0 && gettimeofday(&microseconds, NULL) == 0) {
    REQUIRE(microseconds.tv_usec < 1000000);
    return microseconds.tv_sec + microseconds.tv_usec * 1e-6;
  }
  if (strcmp(clock_name, "clock_gettime") == 0 && clock_gettime(CLOCK_MONOTONIC, &nanoseconds) == 0) {
    REQUIRE(nanoseconds.tv_nsec < 1000000000);
    return nanoseconds.tv_sec + nanoseconds.tv_nsec * 1e-9;
  }
  return MPI_Wtime();
}

static void compute_for(double seconds)
{
  int iteration_count = 0;
  for (double start = read_clock(); read_clock() - start < seconds;)
    REQUIRE(++iteration_count < 100);
}

static void run_timed_loops(void)
{
  compute_for(0.01);
  compute_for(1);
  compute_for(60);
  double start = read_clock();
  for (int is_done = 0, iteration_count = 0; !is_done; MPI_Bcast(&is_done, 1, MPI_INT, 0, WORLD)) {
    REQUIRE(++iteration_count < 100);
    is_done = read_clock() - start > 60;
  }
}

static void divide_by_elapsed_time(void)
{
  for (int i = 0; i < 3; i++) {
    double start = read_clock();
    REQUIRE((long)((read_clock() - start) * 1e3) > 0);
    int flag;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &flag, MPI_STATUS_IGNORE);
  }
}

static void calibrate_loop(void)
{
  double elapsed = 0;
  for (int work = 1; elapsed < 2; work *= 2) {
    REQUIRE(work < 1000);
    MPI_Barrier(WORLD);
    double start = read_clock();
    elapsed = read_clock() - start;
    MPI_Allreduce(MPI_IN_PLACE, &elapsed, 1, MPI_DOUBLE, MPI_MIN, WORLD);
  }
}

/* The sender sleeps, and its own clock advances far beyond the timeout. */
static void poll_with_timeout(void)
{
  int value = 0;
  compute_for(60);
  for (int round = 0; round < 3 && rank == 0; round++) {
    compute_for(60);
    usleep(500000);
    MPI_Send(&value, 1, MPI_INT, 1, 0, WORLD);
    MPI_Send(&value, 1, MPI_INT, 1, 1, WORLD);
  }
  for (int round = 0; round < 3 && rank == 1; round++) {
    double start = read_clock();
    MPI_Request request;
    MPI_Irecv(&value, 1, MPI_INT, 0, 0, WORLD, &request);
    for (int flag = 0; !flag; MPI_Test(&request, &flag, MPI_STATUS_IGNORE))
      REQUIRE(read_clock() - start < TIMEOUT_SECONDS);
    for (int flag = 0; !flag; REQUIRE(read_clock() - start < TIMEOUT_SECONDS))
      MPI_Iprobe(0, 1, WORLD, &flag, MPI_STATUS_IGNORE);
    MPI_Recv(&value, 1, MPI_INT, 0, 1, WORLD, MPI_STATUS_IGNORE);
  }
}

static void poll_shared_memory(void)
{
  volatile int* flag;
  MPI_Win window;
  MPI_Aint size;
  int unit;
  MPI_Win_allocate_shared(sizeof *flag, sizeof *flag, MPI_INFO_NULL, WORLD, &flag, &window);
  MPI_Win_shared_query(window, 0, &size, &unit, &flag);
  *flag = 0;
  MPI_Barrier(WORLD);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
  if (rank == 0) {
    usleep(200000);
    *flag = 1;
  }
  for (double start = read_clock(); *flag == 0; MPI_Win_sync(window))
    REQUIRE(read_clock() - start < TIMEOUT_SECONDS);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

static void compare_timestamps(void)
{
  compute_for(rank == 0 ? 60 : 0);
  double timestamp = read_clock();
  MPI_Bcast(&timestamp, 1, MPI_DOUBLE, 0, WORLD);
  REQUIRE(read_clock() >= timestamp);
}

/* Reports its readings through the size of a leak, so that a report shows them. */
static void leak_elapsed_time(void)
{
  double start = read_clock();
  compute_for(1);
  MPI_Barrier(WORLD);
  void* memory;
  MPI_Alloc_mem((MPI_Aint)((read_clock() - start) * 1e6) + 1, MPI_INFO_NULL, &memory);
}

static void print_interval(void)
{
  double start = read_clock();
  printf("%.0f ns\n", (read_clock() - start) * 1e9);
}

int main(int argc, char** argv)
{
#define SCENARIO(name)                                                                                                 \
  {                                                                                                                    \
    #name, name                                                                                                        \
  }
  static const struct {
    const char* name;
    void (*run)(void);
  } scenarios[] = {SCENARIO(run_timed_loops),   SCENARIO(divide_by_elapsed_time), SCENARIO(calibrate_loop),
                   SCENARIO(poll_with_timeout), SCENARIO(poll_shared_memory),     SCENARIO(compare_timestamps),
                   SCENARIO(leak_elapsed_time), SCENARIO(print_interval)};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  clock_name = argv[2];
  size_t index = 0;
  while (strcmp(argv[1], scenarios[index].name) != 0)
    index++;
  scenarios[index].run();
  MPI_Finalize();
  return 0;
}
