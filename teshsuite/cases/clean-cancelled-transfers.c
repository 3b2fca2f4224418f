/* Cancelled sends and receives are completed by calls in which SMPI partly deviates from the standard. */
/* RANKS 4 */
#include <mpi.h>
#include <unistd.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int in = 0;
  MPI_Request request;
  MPI_Isend(&rank, 1, MPI_INT, rank ^ 1, 1, MPI_COMM_WORLD, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Recv_init(&in, 1, MPI_INT, MPI_ANY_SOURCE, 2, MPI_COMM_WORLD, &request);
  MPI_Start(&request);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);

  MPI_Irecv(&in, 1, MPI_INT, rank ^ 1, 3, MPI_COMM_WORLD, &request);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Send(&rank, 1, MPI_INT, rank ^ 1, 3, MPI_COMM_WORLD);
  sleep(1);
  MPI_Cancel(&request); /* too late */
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Irecv(&in, 1, MPI_INT, rank ^ 1, 4, MPI_COMM_WORLD, &request);
  MPI_Cancel(&request);
  MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Finalize();
  return 0;
}
