/* A restart routine relies on the error classes of MPI_File_open, and on append, resize and delete-on-close. */
/* RANKS 2 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

static int failure_count;

static void check_condition(int condition, const char* expression, int line)
{
  if (!condition) {
    fprintf(stderr, "line %d: check failed: %s\n", line, expression);
    failure_count++;
  }
}
#define CHECK(condition) check_condition(condition, #condition, __LINE__)

static int open_restart_file(int mode, MPI_File* file)
{
  int error_class;
  MPI_Error_class(MPI_File_open(MPI_COMM_WORLD, "restart.dat", mode, MPI_INFO_NULL, file), &error_class);
  return error_class;
}

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int exclusive_mode = MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_WRONLY, step = 40 + rank, final_step = 99;
  int steps[4] = {0}, mode, count;
  MPI_File file;
  MPI_Offset position, file_size;
  MPI_Status status;
  /* The default error handler of files is MPI_ERRORS_RETURN. */
  CHECK(open_restart_file(MPI_MODE_RDONLY, &file) == MPI_ERR_NO_SUCH_FILE);
  CHECK(open_restart_file(exclusive_mode, &file) == MPI_SUCCESS);
  MPI_File_get_amode(file, &mode);
  CHECK(mode == exclusive_mode);
  MPI_File_write_at_all(file, rank * sizeof step, &step, 1, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  MPI_Barrier(MPI_COMM_WORLD);
  CHECK(open_restart_file(exclusive_mode, &file) == MPI_ERR_FILE_EXISTS);

  CHECK(open_restart_file(MPI_MODE_WRONLY | MPI_MODE_APPEND, &file) == MPI_SUCCESS);
  MPI_File_get_position(file, &position);
  CHECK(position == 2 * sizeof step);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1)
    MPI_File_write(file, &final_step, 1, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  MPI_Barrier(MPI_COMM_WORLD);

  CHECK(open_restart_file(MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, &file) == MPI_SUCCESS);
  MPI_File_read(file, steps, 4, MPI_INT, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  CHECK(count == 3 && steps[0] == 40 && steps[1] == 41 && steps[2] == 99);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_File_set_size(file, sizeof step);
  MPI_File_get_size(file, &file_size);
  CHECK(file_size == sizeof step && access("restart.dat", F_OK) == 0);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_File_close(&file);
  MPI_Barrier(MPI_COMM_WORLD);
  CHECK(access("restart.dat", F_OK) != 0);
  MPI_Finalize();
  return failure_count != 0;
}
