/* One smoothing step on a ring of cells. The computation overlaps with the exchange of the ghost cell. */
#include <mpi.h>
#include <stdio.h>

enum { CELLS = 6 };

int main(int argc, char** argv)
{
  int rank = 0;
  int size = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int cells[1 + CELLS] = {0}; /* cell 0 is the ghost */
  int smoothed[1 + CELLS];
  for (int i = 1; i <= CELLS; i++)
    cells[i] = 100;

  MPI_Request requests[2];
  MPI_Isend(&cells[CELLS], 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(&cells[0], 1, MPI_INT, (rank + size - 1) % size, 0, MPI_COMM_WORLD, &requests[1]);
  for (int i = 1; i <= CELLS; i++)
    smoothed[i] = (cells[i - 1] + cells[i]) / 2;
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

  if (rank == 0)
    printf("last cell: %d\n", smoothed[CELLS]);
  MPI_Finalize();
  return 0;
}
