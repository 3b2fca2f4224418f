/* A window is leaked, while its communicator and info are freed and its memory is not a separate leak. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  MPI_Comm comm;
  MPI_Info info;
  MPI_Win win;
  int* cells;

  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Info_create(&info);
  MPI_Win_allocate(8 * sizeof(int), sizeof(int), info, comm, &cells, &win); /* EXPECT window 4 0-3 */
  MPI_Info_free(&info);
  MPI_Comm_free(&comm);

  MPI_Finalize();
  return 0;
}
