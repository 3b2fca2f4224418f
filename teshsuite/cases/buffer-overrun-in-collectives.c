/* A receive count exceeds its buffer. Only the buffer arguments that are significant on a rank are checked. */
/* RANKS 2 */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int* too_small = malloc(3 * sizeof *too_small);
  int part[2] = {rank, rank};
  MPI_Gather(part, 2, MPI_INT, too_small, 2, MPI_INT, 0, MPI_COMM_WORLD); /* EXPECT buffer-overrun 1 0 */
  const int counts[2] = {1, 1};
  const int displs[2] = {0, 3};
  MPI_Gatherv(part, 1, MPI_INT, too_small, counts, displs, MPI_INT, 1, MPI_COMM_WORLD); /* EXPECT buffer-overrun 1 1 */
  MPI_Request request;
  MPI_Irecv(too_small, 4, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request); /* EXPECT buffer-overrun 2 0-1 */
  MPI_Send(part, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  free(too_small);

  MPI_Finalize();
  return 0;
}
