/* Each rank checks a part of a grid, and warns rank 0 of the cells that are too hot. Rank 0 counts the warnings. */
#include <mpi.h>
#include <stdio.h>

enum { CELLS = 100, TOO_HOT = 97, TAG_WARNING = 1 };

static int check_cells(int rank)
{
  int warnings = 0;
  for (int cell = rank * CELLS; cell < (rank + 1) * CELLS; cell++) {
    if (cell * 37 % 100 > TOO_HOT) {
      MPI_Bsend(&cell, 1, MPI_INT, 0, TAG_WARNING, MPI_COMM_WORLD);
      warnings++;
    }
  }
  return warnings;
}

static int has_warning(void)
{
  int found;
  MPI_Iprobe(MPI_ANY_SOURCE, TAG_WARNING, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  return found;
}

int main(int argc, char** argv)
{
  static char space[CELLS * (sizeof(int) + MPI_BSEND_OVERHEAD)];
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Buffer_attach(space, sizeof space);

  check_cells(rank);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) {
    int received = 0;
    for (int cell; has_warning(); received++)
      MPI_Recv(&cell, 1, MPI_INT, MPI_ANY_SOURCE, TAG_WARNING, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    printf("%d cells are too hot\n", received);
  }

  MPI_Finalize();
  return 0;
}
