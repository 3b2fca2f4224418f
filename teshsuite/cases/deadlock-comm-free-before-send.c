/* Rank 0 calls the collective MPI_Comm_free before its send, and rank 1 after the matching receive. */
/* RANKS 2 */
/* OPTIONS --cfg=smpi/leaks/schedule:1 */
/* END deadlock */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int value = 0;
  MPI_Comm duplicate;
  MPI_Comm_dup(MPI_COMM_WORLD, &duplicate);
  if (rank == 1)
    MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* EXPECT stuck 1 1 */
  MPI_Comm_free(&duplicate);                                               /* EXPECT stuck 1 0 */
  if (rank == 0)
    MPI_Send(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
