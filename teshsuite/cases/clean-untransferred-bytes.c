/* The root's own part of an in-place scatter, the padding inside a pair, and a buffer that is merely unreadable. */
/* RANKS 2 */
#include <mpi.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

static void exit_on_signal(int number)
{
  _exit(number);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int parts[2] = {1, 2}, local_value = 0;
  MPI_Request request;
  MPI_Iscatter(parts, 1, MPI_INT, rank == 0 ? MPI_IN_PLACE : &local_value, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
  parts[0]++;
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  struct {
    short value, visits;
    int owner;
  } pairs[2] = {{1, 0, 1}, {2, 0, 2}}, best[2];
  MPI_Iallreduce(pairs, best, 2, MPI_SHORT_INT, MPI_MAXLOC, MPI_COMM_WORLD, &request);
  pairs[1].visits++;
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  int* page = mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  signal(SIGSEGV, exit_on_signal);
  MPI_Isend(page, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
  MPI_Recv(&local_value, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  mprotect(page, sizeof(int), PROT_NONE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Finalize();
  return 0;
}
