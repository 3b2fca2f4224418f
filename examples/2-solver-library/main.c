/* Implicit time stepping: each step calls the solver library once. */
#include "solver.h"

#include <stdio.h>

static void advance(double* value, int size)
{
  if (solver_solve(MPI_COMM_WORLD, 2.0 * size, 10 + *value, value) < 0)
    MPI_Abort(MPI_COMM_WORLD, 1);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int size;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  double value = rank;
  for (int step = 0; step < 10; step++)
    advance(&value, size);
  if (rank == 0)
    printf("value on rank 0: %.2f\n", value);
  MPI_Finalize();
  return 0;
}
