/* The odd ranks keep the group of MPI_COMM_WORLD, one object that SMPI shares among all ranks. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Group world;

  MPI_Comm_group(MPI_COMM_WORLD, &world); /* EXPECT group 2 1,3 */
  if (rank % 2 == 0)
    MPI_Group_free(&world);

  MPI_Finalize();
  return 0;
}
