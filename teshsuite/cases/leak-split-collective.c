/* A split collective is a request from its begin to its matching end, and its buffer is in use until then. */
/* RANKS 2 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <stdlib.h>

static int values[4];

static MPI_File open_file(void)
{
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "split.dat", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  return file;
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_File file = open_file();
  for (int step = 0; step < 3; step++) {
    MPI_File_write_all_begin(file, values, 4, MPI_INT);
    MPI_File_write_all_end(file, values, MPI_STATUS_IGNORE);
    values[0]++;
  }

  int* block = calloc(4, sizeof *block);
  MPI_File_read_at_all_begin(file, 0, block, 4, MPI_INT); /* RELATED */
  free(block);                                            /* EXPECT buffer-freed 2 0-1 */
  MPI_File_read_at_all_end(file, NULL, MPI_STATUS_IGNORE);

  MPI_File_write_ordered_begin(file, values, 4, MPI_INT); /* EXPECT request 2 0-1 */
  MPI_File_close(&file);

  file = open_file();
  MPI_File_write_at_all_begin(file, 0, values, 4, MPI_INT); /* EXPECT request 2 0-1 */
  int has_failed = MPI_File_write_all_end(file, values, MPI_STATUS_IGNORE) != MPI_SUCCESS;
  MPI_File_close(&file);
  MPI_Finalize();
  return !has_failed;
}
