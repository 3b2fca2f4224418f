/* Persistent wildcard receives complete at different times in one loop of MPI_Testall. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int in[2];
  MPI_Request requests[2];
  MPI_Recv_init(&in[0], 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Recv_init(&in[1], 1, MPI_INT, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &requests[1]);
  for (int round = 0; round < 3; round++) {
    int flag = 0;
    MPI_Startall(2, requests);
    MPI_Send(&rank, 1, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD);
    for (int i = 0; i < 5; i++)
      MPI_Testall(2, requests, &flag, MPI_STATUSES_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Send(&rank, 1, MPI_INT, rank ^ 1, 1, MPI_COMM_WORLD);
    while (!flag)
      MPI_Testall(2, requests, &flag, MPI_STATUSES_IGNORE);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);

  MPI_Finalize();
  return 0;
}
