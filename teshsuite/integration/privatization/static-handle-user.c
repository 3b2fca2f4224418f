/* Prints the number of ranks for which the library returns their own rank. With an argument it is not closed. */
#include <mpi.h>
#include <stdio.h>

#ifndef NAME
#define NAME(function) state_##function
#endif

void NAME(open)(void);
void NAME(close)(void);
int NAME(get_rank)(void);

int main(int argc, char** argv)
{
  int rank = 0;
  int total = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  NAME(open)();
  MPI_Barrier(MPI_COMM_WORLD);
  int is_own = NAME(get_rank)() == rank;
  MPI_Reduce(&is_own, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%d private\n", total);
  if (argc == 1)
    NAME(close)();
  MPI_Finalize();
  return 0;
}
