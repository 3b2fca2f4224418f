/* The solver advances its field while MPI_File_iwrite still writes it. */
/* RANKS 2 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
/* WATCHED */
#include <mpi.h>
#include <stdio.h>

enum { CELL_COUNT = 32 };

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  char path[32];
  double field[CELL_COUNT] = {0};
  MPI_File file;
  snprintf(path, sizeof path, "field-%d.bin", rank);
  MPI_File_open(MPI_COMM_SELF, path, MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  for (int step = 0; step < 3; step++) {
    MPI_Request request;
    MPI_File_iwrite(file, field, CELL_COUNT, MPI_DOUBLE, &request); /* EXPECT buffer-modified 6 0-1 */
    for (int index = 0; index < CELL_COUNT; index++)
      field[index] += 0.5; /* RELATED */
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_File_close(&file);
  MPI_Finalize();
  return 0;
}
