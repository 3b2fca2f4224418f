/* One exchange is completed, and the other is not. */
/* RANKS 4 */
/* NEEDS MPI_Isendrecv */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int in = 0, out = rank;
  MPI_Request request;
  MPI_Isendrecv(&out, 1, MPI_INT, rank ^ 1, 0, &in, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  const int peer = rank ^ 1;
  MPI_Isendrecv_replace(&out, 1, MPI_INT, peer, 1, peer, 1, MPI_COMM_WORLD, &request); /* EXPECT request 4 0-3 */
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Finalize();
  return 0;
}
