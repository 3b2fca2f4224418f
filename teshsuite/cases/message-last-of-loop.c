/* Each worker sends three messages and rank 0 receives only two from each. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int in;

  if (rank > 0) {
    for (int step = 0; step < 3; step++)
      MPI_Send(&step, 1, MPI_INT, 0, 0, MPI_COMM_WORLD); /* EXPECT message 3 1-3 */
  } else {
    for (int i = 0; i < 6; i++)
      MPI_Recv(&in, 1, MPI_INT, 1 + i % 3, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Finalize();
  return 0;
}
