/* Three non-blocking writes share one request variable, so only the last of them is completed. */
/* RANKS 2 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <stdio.h>

static int failure_count;

static void check_condition(int condition, const char* expression, int line)
{
  if (!condition) {
    fprintf(stderr, "line %d: check failed: %s\n", line, expression);
    failure_count++;
  }
}
#define CHECK(condition) check_condition(condition, #condition, __LINE__)

static int frames[3][4];

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_File file;
  MPI_Request request;
  MPI_Status status;
  int count;
  CHECK(MPI_File_open(MPI_COMM_WORLD, "frames.bin", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file) ==
        MPI_SUCCESS);
  for (int step = 0; step < 3; step++) {
    const MPI_Offset offset = (2 * step + rank) * sizeof frames[0];
    frames[step][0] = step;
    MPI_File_iwrite_at(file, offset, frames[step], 4, MPI_INT, &request); /* EXPECT request 4 0-1 */
  }
  MPI_Wait(&request, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  CHECK(count == 4);
  MPI_File_close(&file);
  MPI_Finalize();
  return failure_count != 0;
}
