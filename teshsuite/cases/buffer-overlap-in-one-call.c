/* One variable is both the send and the receive buffer, where MPI_IN_PLACE was meant. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int total = rank;
  MPI_Allreduce(&total, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* EXPECT buffer-overlap 4 0-3 */

  MPI_Finalize();
  return 0;
}
