/* Cancellations that fail, and one that wins a race, suppress no later unreceived message. */
/* RANKS 2 */
#include <mpi.h>
#include <unistd.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int value = 0;
  MPI_Request request;
  if (rank == 0) {
    MPI_Isend(&rank, 1, MPI_INT, 1, 1, MPI_COMM_WORLD, &request);
    sleep(1);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    sleep(2);
    MPI_Send(&rank, 1, MPI_INT, 1, 1, MPI_COMM_WORLD); /* EXPECT message 1 0 */
    MPI_Send(&rank, 1, MPI_INT, 1, 2, MPI_COMM_WORLD); /* EXPECT message 1 0 */
  } else {
    MPI_Request extra;
    MPI_Irecv(&value, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, &request);
    MPI_Irecv(&rank, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &extra);
    usleep(500000);
    MPI_Cancel(&extra);
    MPI_Wait(&extra, MPI_STATUS_IGNORE);
    sleep(1);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Finalize();
  return 0;
}
