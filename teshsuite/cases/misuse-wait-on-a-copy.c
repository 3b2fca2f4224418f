/* A request is waited for again through a copy, upon which SMPI may crash. */
/* RANKS 1 */
/* END any */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int in = 0;
  MPI_Request request, copy;
  MPI_Irecv(&in, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  copy = request;
  MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Waitall(1, &copy, MPI_STATUSES_IGNORE); /* EXPECT use-after-free 1 0 */

  MPI_Finalize();
  return 0;
}
