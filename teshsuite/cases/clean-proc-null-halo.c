/* Transfers with MPI_PROC_NULL send no message, access no buffer and complete like any other request. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  int right = rank < 3 ? rank + 1 : MPI_PROC_NULL;
  int halo[2], unused, done = 0;
  MPI_Request requests[4];

  MPI_Irecv(&halo[0], 1, MPI_INT, left, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(&halo[1], 1, MPI_INT, right, 1, MPI_COMM_WORLD, &requests[1]);
  MPI_Isend(&rank, 1, MPI_INT, right, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Isend(&rank, 1, MPI_INT, left, 1, MPI_COMM_WORLD, &requests[3]);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);

  MPI_Send(&rank, 1, MPI_INT, MPI_PROC_NULL, 2, MPI_COMM_WORLD);
  MPI_Irecv(&unused, 1, MPI_INT, MPI_PROC_NULL, 3, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(&unused, 1, MPI_INT, MPI_PROC_NULL, 4, MPI_COMM_WORLD, &requests[1]);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  while (!done)
    MPI_Test(&requests[1], &done, MPI_STATUS_IGNORE);

  MPI_Finalize();
  return 0;
}
