/* Leaks different numbers of handles at three source locations. */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Comm comm;
  MPI_Datatype type;
  MPI_File file;
  MPI_Init(&argc, &argv);
  MPI_File_open(MPI_COMM_WORLD, "kept.dat", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_write_at(file, 0, &argc, 1, MPI_INT, MPI_STATUS_IGNORE);
  for (int i = 0; i < 2; i++)
    MPI_Type_contiguous(3, MPI_DOUBLE, &type);
  for (int i = 0; i < 3; i++) {
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_set_name(comm, "halo");
  }
  return MPI_Finalize();
}
