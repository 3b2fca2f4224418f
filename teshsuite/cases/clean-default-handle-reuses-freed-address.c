/* SMPI allocates MPI_INFO_ENV and MPI_COMM_SELF on first use, possibly where a handle was just freed. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  MPI_Info info;
  MPI_Comm comm;
  int keys, size;

  MPI_Info_create(&info);
  MPI_Info_free(&info);
  MPI_Info_get_nkeys(MPI_INFO_ENV, &keys);

  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_free(&comm);
  MPI_Comm_size(MPI_COMM_SELF, &size);

  MPI_Finalize();
  return 0;
}
