/* The stencil reads a ghost cell before its receive has been waited for. */
/* RANKS 2 */
/* WATCHED */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  double *cells = calloc(10, sizeof *cells), edge = 1;
  MPI_Request request;
  MPI_Irecv(&cells[0], 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &request); /* RELATED */
  MPI_Send(&edge, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD);
  cells[2] = cells[1] + cells[3];
  cells[1] = cells[0] + cells[2]; /* EXPECT buffer-access 2 0-1 */
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  printf("%g\n", cells[1]);
  free(cells);

  MPI_Finalize();
  return 0;
}
