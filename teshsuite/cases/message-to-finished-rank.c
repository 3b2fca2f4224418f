/* Rank 1 sends to rank 0 after that rank has ended. */
/* RANKS 4 */
#include <mpi.h>
#include <unistd.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  if (rank == 1) {
    sleep(1);
    MPI_Send(&rank, 1, MPI_INT, 0, 5, MPI_COMM_WORLD); /* EXPECT message 1 1 */
  }

  MPI_Finalize();
  return 0;
}
