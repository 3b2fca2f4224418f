/* Rank 0 overwrites a small send buffer and rank 2 the middle of a large one before waiting. */
/* RANKS 4 */
/* SKIP shared-globals */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  enum { LARGE = 50000 };
  static int data[LARGE];
  MPI_Request request;

  if (rank == 0) {
    MPI_Isend(data, 4, MPI_INT, 1, 0, MPI_COMM_WORLD, &request); /* EXPECT buffer-modified 1 0 */
    data[3] = 1;
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else if (rank == 2) {
    MPI_Isend(data, LARGE, MPI_INT, 3, 0, MPI_COMM_WORLD, &request); /* EXPECT buffer-modified 1 2 */
    data[23457] = 1;
    MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
  } else {
    MPI_Recv(data, LARGE, MPI_INT, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }

  MPI_Finalize();
  return 0;
}
