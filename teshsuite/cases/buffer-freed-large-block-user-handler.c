/* RANKS 2 */
/* The program has its own SIGSEGV handler, and frees a large block before waiting on a small send. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static void handle_segv(int number)
{
  fputs("my handler: caught SIGSEGV\n", stderr); /* NOLINT(bugprone-signal-handler) */
  abort();
}
int main(int argc, char** argv)
{
  int rank;
  MPI_Request q;
  MPI_Init(&argc, &argv);
  signal(SIGSEGV, handle_segv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double *grid = calloc(8 << 20, sizeof *grid), in[10];
  if (rank == 0) {
    MPI_Isend(grid, 10, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &q); /* RELATED */
    free(grid);                                                /* EXPECT buffer-freed 1 0 */
    MPI_Wait(&q, MPI_STATUS_IGNORE);
  } else
    MPI_Recv(in, 10, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
