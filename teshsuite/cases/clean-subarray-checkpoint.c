/* Ranks write tiles of a matrix into a subdirectory, and read them back with MPI-IO and with stdio. */
/* RANKS 4 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static int failure_count;

static void check_condition(int condition, const char* expression, int line)
{
  if (!condition) {
    fprintf(stderr, "line %d: check failed: %s\n", line, expression);
    failure_count++;
  }
}
#define CHECK(condition) check_condition(condition, #condition, __LINE__)

enum { ROW_COUNT = 4, COLUMN_COUNT = 6, TILE_SIZE = 6, HEADER_SIZE = 8 };
static const char path[] = "checkpoints/field.bin";

static void check_with_stdio(void)
{
  char header[HEADER_SIZE];
  double matrix[ROW_COUNT * COLUMN_COUNT + 1] = {0};
  FILE* stream = fopen(path, "rb");
  CHECK(stream != NULL);
  if (!stream)
    return;
  CHECK(fread(header, 1, HEADER_SIZE, stream) == HEADER_SIZE && !memcmp(header, "FIELD001", HEADER_SIZE));
  CHECK(fread(matrix, sizeof(double), ROW_COUNT * COLUMN_COUNT + 1, stream) == (size_t)ROW_COUNT * COLUMN_COUNT);
  for (int index = 0; index < ROW_COUNT * COLUMN_COUNT; index++)
    CHECK(matrix[index] == index + 0.5);
  fclose(stream);
}

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int sizes[2] = {ROW_COUNT, COLUMN_COUNT}, tile_sizes[2] = {2, 3}, starts[2] = {2 * (rank / 2), 3 * (rank % 2)};
  double tile[TILE_SIZE], restored[TILE_SIZE] = {0}, row[COLUMN_COUNT] = {0};
  int count;
  MPI_Datatype tile_type;
  MPI_File file;
  MPI_Offset file_size;
  MPI_Request request;
  MPI_Status status;
  for (int index = 0; index < TILE_SIZE; index++) {
    int row = starts[0] + index / 3;
    tile[index] = row * COLUMN_COUNT + starts[1] + index % 3 + 0.5;
  }
  MPI_Type_create_subarray(2, sizes, tile_sizes, starts, MPI_ORDER_C, MPI_DOUBLE, &tile_type);
  MPI_Type_commit(&tile_type);
  if (rank == 0)
    mkdir("checkpoints", 0777);
  MPI_Barrier(MPI_COMM_WORLD);

  CHECK(MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file) == MPI_SUCCESS);
  if (rank == 0)
    MPI_File_write_at(file, 0, "FIELD001", HEADER_SIZE, MPI_CHAR, MPI_STATUS_IGNORE);
  MPI_File_set_view(file, HEADER_SIZE, MPI_DOUBLE, tile_type, "native", MPI_INFO_NULL);
  MPI_File_write_all(file, tile, TILE_SIZE, MPI_DOUBLE, &status);
  MPI_Get_count(&status, MPI_DOUBLE, &count);
  MPI_File_close(&file);
  CHECK(count == TILE_SIZE && file == MPI_FILE_NULL);
  MPI_Barrier(MPI_COMM_WORLD);
  check_with_stdio();

  CHECK(MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_RDONLY, MPI_INFO_NULL, &file) == MPI_SUCCESS);
  MPI_File_get_size(file, &file_size);
  CHECK(file_size == HEADER_SIZE + ROW_COUNT * sizeof row);
  MPI_File_iread_at(file, HEADER_SIZE + rank * sizeof row, row, COLUMN_COUNT, MPI_DOUBLE, &request);
  MPI_Wait(&request, &status);
  MPI_Get_count(&status, MPI_DOUBLE, &count);
  CHECK(count == COLUMN_COUNT);
  for (int column = 0; column < COLUMN_COUNT; column++)
    CHECK(row[column] == rank * COLUMN_COUNT + column + 0.5);
  MPI_File_set_view(file, HEADER_SIZE, MPI_DOUBLE, tile_type, "native", MPI_INFO_NULL);
  MPI_Type_free(&tile_type);
  MPI_File_read_all_begin(file, restored, TILE_SIZE, MPI_DOUBLE);
  MPI_File_read_all_end(file, restored, &status);
  MPI_Get_count(&status, MPI_DOUBLE, &count);
  CHECK(count == TILE_SIZE);
  for (int index = 0; index < TILE_SIZE; index++)
    CHECK(restored[index] == tile[index]);
  MPI_File_close(&file);
  MPI_Finalize();
  return failure_count != 0;
}
