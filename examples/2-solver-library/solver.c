/* A library: Jacobi's method. */
#include "solver.h"

#include <math.h>

enum { MAX_ITERATIONS = 100 };

int solver_solve(MPI_Comm parent, double diagonal, double b, double* x)
{
  /* A private communicator separates the library's messages from the caller's. */
  MPI_Comm comm;
  MPI_Comm_dup(parent, &comm);

  for (int iteration = 1; iteration <= MAX_ITERATIONS; iteration++) {
    double sum;
    MPI_Allreduce(x, &sum, 1, MPI_DOUBLE, MPI_SUM, comm);
    double next = (b - (sum - *x)) / diagonal;
    double change = fabs(next - *x);
    *x = next;
    MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_MAX, comm);
    if (change < 1e-6)
      return iteration;
  }

  MPI_Comm_free(&comm);
  return -1;
}
