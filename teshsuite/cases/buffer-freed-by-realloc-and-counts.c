/* A receive buffer is reallocated, and the counts of a pending collective are freed. */
/* RANKS 2 */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Request request;
  int* receive_buffer = calloc(4, sizeof *receive_buffer);
  MPI_Irecv(receive_buffer + 2, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request); /* RELATED */
  int* larger = realloc(receive_buffer, 1 << 20);                                   /* EXPECT buffer-freed 2 0-1 */
  MPI_Send(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  int* counts = malloc(2 * sizeof *counts);
  counts[0] = counts[1] = 1;
  const int displacements[2] = {0, 1};
  MPI_Iallgatherv(&rank, 1, MPI_INT, larger, counts, displacements, MPI_INT, MPI_COMM_WORLD, &request); /* RELATED */
  free(counts); /* EXPECT buffer-freed 2 0-1 */
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  free(larger);

  MPI_Finalize();
  return 0;
}
