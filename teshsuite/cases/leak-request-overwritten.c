/* The receive request is leaked when the send request overwrites its variable. */
/* RANKS 2 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int receive_buffer;
  MPI_Request request;
  MPI_Irecv(&receive_buffer, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request); /* EXPECT request 2 0-1 */
  MPI_Isend(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);           /* RELATED */
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Finalize();
  return 0;
}
