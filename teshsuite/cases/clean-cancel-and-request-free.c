/* A cancelled receive releases its buffer, and a send whose request is freed immediately is still delivered. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int in = -1, cancelled = 0;
  MPI_Request request;
  MPI_Status status;

  MPI_Irecv(&in, 1, MPI_INT, rank ^ 1, 99, MPI_COMM_WORLD, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, &status);
  MPI_Test_cancelled(&status, &cancelled);

  MPI_Isend(&rank, 1, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, &request);
  MPI_Request_free(&request);
  MPI_Irecv(&in, 1, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, &status);
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Finalize();
  return !cancelled || in != (rank ^ 1);
}
