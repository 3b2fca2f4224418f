/* Three handles to the group of a communicator are taken and only one is freed. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  MPI_Comm comm;
  MPI_Group groups[3];

  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  for (int i = 0; i < 3; i++)
    MPI_Comm_group(comm, &groups[i]); /* EXPECT group 8 0-3 */
  MPI_Group_free(&groups[1]);
  MPI_Comm_free(&comm);

  MPI_Finalize();
  return 0;
}
