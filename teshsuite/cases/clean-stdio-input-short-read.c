/* Ranks read a file that stdio wrote, in blocks and through a darray view, with short reads at the end of the file. */
/* RANKS 4 */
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

enum { VALUE_COUNT = 10, BLOCK_LENGTH = 4 };

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    FILE* stream = fopen("input.bin", "wb");
    for (int index = 0; index < VALUE_COUNT; index++) {
      const int value = index * index + 1;
      fwrite(&value, sizeof value, 1, stream);
    }
    fclose(stream);
  }
  MPI_Barrier(MPI_COMM_WORLD);

  const int expected_counts[4] = {4, 4, 2, 0};
  int block[BLOCK_LENGTH], count;
  MPI_File file;
  MPI_Offset position;
  MPI_Status status;
  CHECK(MPI_File_open(MPI_COMM_WORLD, "input.bin", MPI_MODE_RDONLY, MPI_INFO_NULL, &file) == MPI_SUCCESS);
  CHECK(MPI_File_read_at(file, rank * sizeof block, block, BLOCK_LENGTH, MPI_INT, &status) == MPI_SUCCESS);
  MPI_Get_count(&status, MPI_INT, &count);
  CHECK(count == expected_counts[rank]);
  for (int index = 0; index < expected_counts[rank]; index++)
    CHECK(block[index] == (rank * BLOCK_LENGTH + index) * (rank * BLOCK_LENGTH + index) + 1);
  MPI_File_get_position(file, &position);
  CHECK(position == 0);
  MPI_File_seek(file, -4, MPI_SEEK_END);
  MPI_File_read(file, block, BLOCK_LENGTH, MPI_INT, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  CHECK(count == 1 && block[0] == 82);

  const int length = VALUE_COUNT, distribution = MPI_DISTRIBUTE_CYCLIC, argument = MPI_DISTRIBUTE_DFLT_DARG,
            rank_count = 4;
  const int owned_count = rank < 2 ? 3 : 2;
  MPI_Datatype cyclic_type;
  MPI_Type_create_darray(rank_count, rank, 1, &length, &distribution, &argument, &rank_count, MPI_ORDER_C, MPI_INT,
                         &cyclic_type);
  MPI_Type_commit(&cyclic_type);
  MPI_File_set_view(file, 0, MPI_INT, cyclic_type, "native", MPI_INFO_NULL);
  MPI_File_read_all(file, block, owned_count, MPI_INT, &status);
  MPI_File_get_position(file, &position);
  CHECK(position == owned_count);
  for (int index = 0; index < owned_count; index++)
    CHECK(block[index] == (rank + 4 * index) * (rank + 4 * index) + 1);
  MPI_File_close(&file);
  MPI_Type_free(&cyclic_type);
  MPI_Finalize();
  return failure_count != 0;
}
