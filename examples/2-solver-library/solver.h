#ifndef SOLVER_H
#define SOLVER_H

#include <mpi.h>

/* Solves diagonal * x[i] + (the sum of all other x) = b[i], with one unknown on each rank of `parent`.
 * Returns the number of iterations, or -1 if they did not converge. */
int solver_solve(MPI_Comm parent, double diagonal, double b, double* x);

#endif
