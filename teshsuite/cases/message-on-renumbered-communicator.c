/* Two communicators reverse the ranks and are freed early. Only the message on the second is unreceived. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int in = 0;
  MPI_Comm first, second;
  MPI_Request request;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &first);
  MPI_Comm_dup(first, &second);
  int neighbour = (3 - rank) ^ 1;
  MPI_Irecv(&in, 1, MPI_INT, MPI_ANY_SOURCE, 0, first, &request);
  if (rank == 3)
    MPI_Send(&rank, 1, MPI_INT, neighbour, 0, second); /* EXPECT message 1 3 */
  MPI_Send(&rank, 1, MPI_INT, neighbour, 0, first);
  MPI_Comm_free(&first);
  MPI_Comm_free(&second);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Finalize();
  return in != (rank ^ 1);
}
