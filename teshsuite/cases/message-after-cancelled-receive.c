/* A cancelled receive matches no message, so the second send is never received. */
/* RANKS 2 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int first = 0, second = 0;
  if (rank == 0) {
    MPI_Send(&first, 1, MPI_INT, 1, 5, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Send(&second, 1, MPI_INT, 1, 5, MPI_COMM_WORLD); /* EXPECT message 1 0 */
  } else {
    MPI_Request expected, extra;
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Irecv(&first, 1, MPI_INT, 0, 5, MPI_COMM_WORLD, &expected);
    MPI_Irecv(&second, 1, MPI_INT, 0, 5, MPI_COMM_WORLD, &extra);
    MPI_Cancel(&extra);
    MPI_Wait(&extra, MPI_STATUS_IGNORE);
    MPI_Wait(&expected, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Finalize();
  return 0;
}
