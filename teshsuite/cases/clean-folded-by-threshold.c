/* Plain malloc is folded too above the threshold, so other ranks write into a pending buffer. */
/* RANKS 4 */
/* OPTIONS --cfg=smpi/auto-shared-malloc-thresh:100000 */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  enum { COUNT = 1 << 18 };
  int* data = malloc(COUNT * sizeof(int));
  int* other = malloc(COUNT * sizeof(int));
  MPI_Request requests[2];
  data[0] = rank;
  MPI_Irecv(other, COUNT, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(data, COUNT, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  free(data);
  free(other);

  MPI_Finalize();
  return 0;
}
