/* One thread of a team reads the ghost cell. The others, and all threads in the first loop, do not access it. */
/* RANKS 2 */
/* WATCHED */
/* FLAGS -fopenmp */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
  enum { CELLS = 300 };
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int* cells = calloc(CELLS, sizeof *cells);
  int sum = 0;
  MPI_Request request;
  MPI_Irecv(&cells[CELLS - 1], 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
  MPI_Barrier(MPI_COMM_WORLD);
#pragma omp parallel for num_threads(3) schedule(static)
  for (int i = 0; i < CELLS - 1; i++)
    cells[i] = i;
#pragma omp parallel for num_threads(3) schedule(static) reduction(+ : sum)
  for (int i = 0; i < CELLS; i++)
    sum += cells[i]; /* EXPECT buffer-access 2 0-1 */
  MPI_Send(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  printf("%d\n", sum);
  free(cells);
  MPI_Finalize();
  return 0;
}
