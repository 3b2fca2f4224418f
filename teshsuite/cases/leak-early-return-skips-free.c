/* One of five calls returns early. The report shows where that handle was last used, and where the others were freed.
 */
/* RANKS 2 */
#include <mpi.h>

static void smooth_grid(int converged)
{
  MPI_Comm subcomm;
  int all;
  MPI_Comm_dup(MPI_COMM_WORLD, &subcomm);                        /* EXPECT communicator 2 0-1 */
  MPI_Allreduce(&converged, &all, 1, MPI_INT, MPI_MIN, subcomm); /* RELATED */
  if (all)
    return;
  MPI_Barrier(subcomm);
  MPI_Comm_free(&subcomm); /* RELATED */
}

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  for (int step = 0; step < 5; step++)
    smooth_grid(step == 3);

  MPI_Finalize();
  return 0;
}
