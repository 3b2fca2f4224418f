/* Rank 0 calls the collective MPI_Comm_create_group before its send, and rank 1 after the matching receive. */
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
  MPI_Group group;
  MPI_Comm communicator;
  MPI_Comm_group(MPI_COMM_WORLD, &group);
  if (rank == 1)
    MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* EXPECT stuck 1 1 */
  MPI_Comm_create_group(MPI_COMM_WORLD, group, 7, &communicator);          /* EXPECT stuck 1 0 */
  if (rank == 0)
    MPI_Send(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
  MPI_Comm_free(&communicator);
  MPI_Group_free(&group);
  MPI_Finalize();
  return 0;
}
