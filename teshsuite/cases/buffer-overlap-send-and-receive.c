/* A receive overlaps a pending send, and a send and a collective use a pending receive. Each is one fault. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int data[4] = {rank, rank, rank, rank}, sum = 0;
  MPI_Request request;
  MPI_Isend(data, 2, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, &request);
  MPI_Recv(&data[1], 2, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* EXPECT buffer-overlap 4 0-3 */
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Irecv(data, 2, MPI_INT, rank ^ 1, 1, MPI_COMM_WORLD, &request);
  MPI_Allreduce(&data[2], &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Allreduce(&data[1], &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* EXPECT buffer-overlap 4 0-3 */
  MPI_Send(&data[1], 2, MPI_INT, rank ^ 1, 1, MPI_COMM_WORLD);        /* EXPECT buffer-overlap 4 0-3 */
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Finalize();
  return 0;
}
