/* A persistent send is completed but not freed, and rank 3 posts a receive that nothing matches. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  static int extra;
  int in;
  MPI_Request send, listener;

  MPI_Send_init(&rank, 1, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, &send); /* EXPECT request 4 0-3 */
  for (int step = 0; step < 2; step++) {
    MPI_Start(&send);
    MPI_Recv(&in, 1, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD); /* SimGrid 3.32 loses a small message whose request is started again too soon */
  }
  if (rank == 3)
    MPI_Irecv(&extra, 1, MPI_INT, 0, 42, MPI_COMM_WORLD, &listener); /* EXPECT request 1 3 */
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Finalize();
  return 0;
}
