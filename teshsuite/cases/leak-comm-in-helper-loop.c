/* A helper duplicates a communicator on each of three calls and never frees it. */
/* RANKS 4 */
#include <mpi.h>

static void synchronize_ranks(MPI_Comm parent)
{
  MPI_Comm own;
  MPI_Comm_dup(parent, &own); /* EXPECT communicator 12 0-3 */
  MPI_Barrier(own);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  for (int step = 0; step < 3; step++)
    synchronize_ranks(MPI_COMM_WORLD);

  MPI_Finalize();
  return 0;
}
