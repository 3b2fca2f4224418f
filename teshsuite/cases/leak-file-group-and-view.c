/* A file's group and the derived types of its view are new handles, which outlive the file. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  char representation[MPI_MAX_DATAREP_STRING];
  MPI_Offset displacement = 0;
  MPI_File file;
  MPI_Group group, leaked_group;
  MPI_Datatype pair, element, view, leaked_view;
  MPI_File_open(MPI_COMM_WORLD, "view.dat", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_get_view(file, &displacement, &element, &view, representation);
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  MPI_File_set_view(file, 0, MPI_INT, pair, "native", MPI_INFO_NULL);
  MPI_Type_free(&pair);
  MPI_File_get_view(file, &displacement, &element, &view, representation);
  MPI_File_get_view(file, &displacement, &element, &leaked_view, representation); /* EXPECT datatype 4 0-3 */
  MPI_File_get_group(file, &group);
  MPI_File_get_group(file, &leaked_group); /* EXPECT group 4 0-3 */
  MPI_File_close(&file);
  MPI_Type_free(&view);
  MPI_Group_free(&group);

  MPI_Finalize();
  return 0;
}
