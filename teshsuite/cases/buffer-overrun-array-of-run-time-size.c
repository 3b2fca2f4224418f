/* The debug information has the location of the array's size, unless the optimiser has removed it. */
/* RANKS 1 */
/* SKIP optimised no-plt */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int cells[argc + 3];
  MPI_Bcast(cells, argc + 3, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Bcast(cells, argc + 4, MPI_INT, 0, MPI_COMM_WORLD); /* EXPECT buffer-overrun 1 0 */
  MPI_Finalize();
  return 0;
}
