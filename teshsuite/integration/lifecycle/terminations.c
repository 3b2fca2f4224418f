/* Holds a communicator, and then terminates in the scenario that its argument names. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void wait_forever(int rank)
{
  int value = 0;
  if (rank == 0) {
    MPI_Send(&value, 1, MPI_INT, 1, 5, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
  } else {
    MPI_Recv(&value, 1, MPI_INT, 0, 6, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
}

static void write_to_null(volatile int* null_pointer)
{
  *null_pointer = 1; /* NOLINT(clang-analyzer-core.NullDereference) */
}

static int overflow_stack(int depth) /* NOLINT(misc-no-recursion) */
{
  volatile int padding[64] = {depth};
  return depth < 0 ? 0 : overflow_stack(depth + 1) + padding[0];
}

static void corrupt_heap(void)
{
  volatile size_t size = 2000;
  char* block = malloc(size);
  char* next = malloc(size);
  memset(block, 0xff, size * 4);
  free(next);
  free(block);
}

static void loop_forever(void)
{
  fclose(fopen("spinning", "w"));
  for (;;) {
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_free(&info);
  }
}

static void exit_in_child(void)
{
  if (fork() == 0)
    _exit(0);
  wait(NULL);
}

static void end_one_rank(const char* scenario)
{
  if (strcmp(scenario, "mpi-abort") == 0)
    MPI_Abort(MPI_COMM_WORLD, 7);
  else if (strcmp(scenario, "fatal-error") == 0)
    MPI_Barrier(MPI_COMM_NULL);
  else if (strcmp(scenario, "crash") == 0)
    write_to_null(NULL);
  else if (strcmp(scenario, "overflow") == 0)
    overflow_stack(0);
  else if (strcmp(scenario, "corrupt-heap") == 0)
    corrupt_heap();
  else if (strcmp(scenario, "spin") == 0)
    loop_forever();
  else if (strcmp(scenario, "fork") == 0)
    exit_in_child();
  else if (strcmp(scenario, "exit-now") == 0)
    _exit(0);
}

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Comm comm;
  if (strcmp(argv[1], "no-init") == 0)
    return 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Barrier(comm);

  if (strcmp(argv[1], "deadlock") == 0)
    wait_forever(rank);
  if (rank == 1) {
    sleep(1); /* the others are in the barrier by then */
    end_one_rank(argv[1]);
  }
  MPI_Barrier(comm);
  if (rank == 2 && strcmp(argv[1], "return") == 0)
    return 0;
  if (rank == 2 && strcmp(argv[1], "exit") == 0)
    exit(3);
  MPI_Comm_free(&comm);
  MPI_Finalize();
  return 0;
}
