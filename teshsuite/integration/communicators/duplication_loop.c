/* Rank 0 has only sends to make in MPI_Comm_dup, but must wait for the delayed rank 1 before it has made thousands. */
#include <assert.h>
#include <mpi.h>
#include <unistd.h>

int main(int argc, char** argv)
{
  MPI_Comm pair, duplicate;
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank < 2 ? 0 : MPI_UNDEFINED, 0, &pair);
  if (rank == 1)
    sleep(100);
  for (int i = 0; rank < 2 && i < 3000; i++) {
    MPI_Comm_dup(pair, &duplicate);
    MPI_Comm_free(&duplicate);
    assert(rank != 0 || i != 1000 || MPI_Wtime() < 100);
    assert(rank != 0 || i != 2000 || MPI_Wtime() > 100);
  }
  if (rank < 2)
    MPI_Comm_free(&pair);
  MPI_Finalize();
  return 0;
}
