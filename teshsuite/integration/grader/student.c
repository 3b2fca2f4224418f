/* A submission with the fault that the macro FAULT names. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifndef FAULT
#define FAULT "none"
#endif

static int has_fault(const char* name)
{
  return strcmp(FAULT, name) == 0;
}

static void leak_handles(void)
{
  MPI_Comm comm;
  MPI_Group group;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_group(MPI_COMM_WORLD, &group);
}

/* Creates a file, and a child process that holds a lock on the file `path` until it is killed. */
static void leave_file_and_process(const char* path)
{
  fclose(fopen("leave_file_and_process.txt", "w"));
  int locked[2];
  char byte = 0;
  if (pipe(locked) == 0 && fork() == 0) {
    if (lockf(fileno(fopen(path, "w")), F_LOCK, 0) == 0 && write(locked[1], &byte, 1) == 1)
      pause();
  }
  if (read(locked[0], &byte, 1) != 1)
    raise(SIGABRT);
}

static int read_early(int rank)
{
  int received = 0;
  MPI_Request request;
  MPI_Irecv(&received, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, &request);
  int early = received;
  MPI_Send(&rank, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return early;
}

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (has_fault("leak"))
    leak_handles();
  if (has_fault("deadlock"))
    MPI_Recv(&rank, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (has_fault("ring") && rank < 2) {
    MPI_Send(&argc, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
    MPI_Recv(&argc, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  if (has_fault("crash"))
    raise(SIGSEGV);
  if (has_fault("killed"))
    raise(SIGKILL);
  if (has_fault("abort"))
    MPI_Abort(MPI_COMM_WORLD, 1);
  if (has_fault("bad-rank"))
    MPI_Send(&rank, 1, MPI_INT, 99, 0, MPI_COMM_WORLD);
  if (has_fault("early-read"))
    read_early(rank);
  if (has_fault("leave_file_and_process") && rank == 0)
    leave_file_and_process(argv[1]);
  if (has_fault("heap") && strdup("kept") == NULL) /* NOLINT(clang-analyzer-unix.Malloc): the fault */
    return 1;
  while (has_fault("flood"))
    fprintf(rank == 0 ? stderr : stdout, "%999d\n", rank);
  while (has_fault("spin"))
    continue;
  if (!has_fault("no-finalize"))
    MPI_Finalize();
  if (has_fault("input") && rank == 0)
    return getchar() == '4' && getc(stdin) == '2' ? 42 : 1;
  return has_fault("status") ? 23 : 0;
}
