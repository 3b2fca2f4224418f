/* Receives that are matched but never waited for are leaked requests, and nothing else. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int in = 0;
  MPI_Request request;
  for (int i = 0; i < 3; i++) {
    int source = i == 0 ? rank ^ 1 : MPI_ANY_SOURCE;
    MPI_Irecv(&in, 1, MPI_INT, source, 0, MPI_COMM_WORLD, &request); /* EXPECT request 12 0-3 */
    MPI_Send(&rank, 1, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD);
  }
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Finalize();
  return 0;
}
