/* One of two files stays open. The window that SMPI creates internally for it does not belong to the application. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  const int mode = MPI_MODE_CREATE | MPI_MODE_RDWR;
  MPI_File closed, leaked;
  MPI_Status status;

  MPI_File_open(MPI_COMM_WORLD, "closed.dat", mode, MPI_INFO_NULL, &closed);
  MPI_File_open(MPI_COMM_WORLD, "forgotten.dat", mode, MPI_INFO_NULL, &leaked); /* EXPECT file 4 0-3 */
  MPI_File_write_at(leaked, rank * (MPI_Offset)sizeof(int), &rank, 1, MPI_INT, &status);
  MPI_File_close(&closed);

  MPI_Finalize();
  return 0;
}
