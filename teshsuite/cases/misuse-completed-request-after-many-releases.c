/* SMPI deletes a small send long after its wait. Its stale copy is still detected 60,000 releases later. */
/* RANKS 2 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int value = 0;
  MPI_Request request, copy;
  MPI_Isend(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
  copy = request;
  MPI_Wait(&request, MPI_STATUS_IGNORE); /* RELATED */
  MPI_Recv(&value, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);
  for (int i = 0; i < 30000; i++) {
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_free(&info);
  }
  MPI_Recv_init(&value, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Request_free(&copy); /* EXPECT double-free 2 0-1 */
  MPI_Request_free(&request);

  MPI_Finalize();
  return 0;
}
