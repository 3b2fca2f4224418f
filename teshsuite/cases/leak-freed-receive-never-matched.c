/* Of two receives whose requests are freed, one is cancelled. */
/* RANKS 2 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  static int receive_buffer[2];
  MPI_Request request;
  MPI_Irecv(&receive_buffer[0], 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request); /* EXPECT request 2 0-1 */
  MPI_Request_free(&request);                                                       /* RELATED */
  MPI_Irecv(&receive_buffer[1], 1, MPI_INT, 1 - rank, 1, MPI_COMM_WORLD, &request);
  MPI_Cancel(&request);
  MPI_Request_free(&request);

  MPI_Finalize();
  return 0;
}
