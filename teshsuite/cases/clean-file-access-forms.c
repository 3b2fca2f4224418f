/* Every form of access moves the right bytes through a view, in both representations, and no others. */
/* RANKS 4 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                                               \
  ((condition) ? 0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), MPI_Abort(MPI_COMM_WORLD, 1)))

enum { RANK_COUNT = 4, LENGTH = 3, FORM_COUNT = 14, FIRST_SHARED_FORM = 10, LARGE_LENGTH = 300000 };

/* Under mmap privatization, all ranks have these at the same address. */
static int rank;
static int values[LENGTH];
static MPI_File file;

static void open_empty_file(void)
{
  CHECK(MPI_File_open(MPI_COMM_WORLD, "forms.dat", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                      MPI_INFO_NULL, &file) == MPI_SUCCESS);
  MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
  MPI_File_set_atomicity(file, 1);
}

/* The view has every RANK_COUNT-th element, from the rank's own on. */
static void set_cyclic_view(MPI_Datatype element, const char* representation)
{
  MPI_Datatype cyclic;
  const int size = RANK_COUNT, one = 1;
  MPI_Type_create_subarray(1, &size, &one, &rank, MPI_ORDER_C, element, &cyclic);
  MPI_Type_commit(&cyclic);
  MPI_File_set_view(file, 0, element, cyclic, representation, MPI_INFO_NULL);
  MPI_Type_free(&cyclic);
}

static int get_count(const MPI_Status* status, MPI_Datatype type)
{
  int count;
  MPI_Get_count(status, type, &count);
  return count;
}

#define DATA values, LENGTH, MPI_INT
#define DEFINE_ACCESS(direction)                                                                                       \
  static void direction##_values(int form, MPI_Status* status)                                                         \
  {                                                                                                                    \
    MPI_Request request = MPI_REQUEST_NULL;                                                                            \
    switch (form) {                                                                                                    \
      case 0:                                                                                                          \
        MPI_File_##direction##_at(file, 0, DATA, status);                                                              \
        break;                                                                                                         \
      case 1:                                                                                                          \
        MPI_File_##direction##_at_all(file, 0, DATA, status);                                                          \
        break;                                                                                                         \
      case 2:                                                                                                          \
        MPI_File_i##direction##_at(file, 0, DATA, &request);                                                           \
        break;                                                                                                         \
      case 3:                                                                                                          \
        MPI_File_i##direction##_at_all(file, 0, DATA, &request);                                                       \
        break;                                                                                                         \
      case 4:                                                                                                          \
        MPI_File_##direction##_at_all_begin(file, 0, DATA);                                                            \
        MPI_File_##direction##_at_all_end(file, values, status);                                                       \
        break;                                                                                                         \
      case 5:                                                                                                          \
        MPI_File_##direction(file, DATA, status);                                                                      \
        break;                                                                                                         \
      case 6:                                                                                                          \
        MPI_File_##direction##_all(file, DATA, status);                                                                \
        break;                                                                                                         \
      case 7:                                                                                                          \
        MPI_File_i##direction(file, DATA, &request);                                                                   \
        break;                                                                                                         \
      case 8:                                                                                                          \
        MPI_File_i##direction##_all(file, DATA, &request);                                                             \
        break;                                                                                                         \
      case 9:                                                                                                          \
        MPI_File_##direction##_all_begin(file, DATA);                                                                  \
        MPI_File_##direction##_all_end(file, values, status);                                                          \
        break;                                                                                                         \
      case 10:                                                                                                         \
        MPI_File_##direction##_ordered(file, DATA, status);                                                            \
        break;                                                                                                         \
      case 11:                                                                                                         \
        MPI_File_##direction##_ordered_begin(file, DATA);                                                              \
        MPI_File_##direction##_ordered_end(file, values, status);                                                      \
        break;                                                                                                         \
      default:                                                                                                         \
        for (int turn = 0; turn < RANK_COUNT; turn++) {                                                                \
          if (turn == rank && form == 12)                                                                              \
            MPI_File_##direction##_shared(file, DATA, status);                                                         \
          else if (turn == rank)                                                                                       \
            MPI_File_i##direction##_shared(file, DATA, &request);                                                      \
          MPI_Barrier(MPI_COMM_WORLD);                                                                                 \
        }                                                                                                              \
    }                                                                                                                  \
    if (request != MPI_REQUEST_NULL)                                                                                   \
      MPI_Wait(&request, status);                                                                                      \
  }
DEFINE_ACCESS(read)
DEFINE_ACCESS(write)

static int get_file_index(int form, int index)
{
  return form >= FIRST_SHARED_FORM ? rank * LENGTH + index : index * RANK_COUNT + rank;
}

static void check_access(int form, void (*access)(int form, MPI_Status* status))
{
  MPI_Status status;
  MPI_Offset position, shared_position;
  if (form >= FIRST_SHARED_FORM)
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
  else
    set_cyclic_view(MPI_INT, "native");
  access(form, &status);
  MPI_File_get_position(file, &position);
  MPI_File_get_position_shared(file, &shared_position);
  CHECK(get_count(&status, MPI_INT) == LENGTH);
  CHECK(position == (form >= 5 && form < FIRST_SHARED_FORM ? LENGTH : 0));
  CHECK(shared_position == (form >= FIRST_SHARED_FORM ? RANK_COUNT * LENGTH : 0));
  for (int index = 0; index < LENGTH; index++)
    CHECK(values[index] == 100 * form + get_file_index(form, index));
}

static void check_form(int form)
{
  int stored[RANK_COUNT * LENGTH + 1];
  open_empty_file();
  for (int index = 0; index < LENGTH; index++)
    values[index] = 100 * form + get_file_index(form, index);
  check_access(form, write_values);
  memset(values, -1, sizeof values);
  check_access(form, read_values);
  MPI_Barrier(MPI_COMM_WORLD);
  FILE* stream = fopen("forms.dat", "rb");
  CHECK(fread(stored, sizeof(int), RANK_COUNT * LENGTH + 1, stream) == (size_t)RANK_COUNT * LENGTH);
  fclose(stream);
  for (int index = 0; index < RANK_COUNT * LENGTH; index++)
    CHECK(stored[index] == 100 * form + index);
  MPI_File_close(&file);
}

static void check_end_of_file(void)
{
  int block[4] = {-1, -1, -1, -1};
  MPI_Status status;
  MPI_Offset offset;
  open_empty_file();
  MPI_File_preallocate(file, 10 * sizeof(int));
  MPI_File_preallocate(file, 1);
  set_cyclic_view(MPI_INT, "native");
  const int expected_count = rank < 2 ? 3 : 2;
  MPI_File_read_at(file, 0, block, 4, MPI_INT, &status);
  CHECK(get_count(&status, MPI_INT) == expected_count && block[expected_count - 1] == 0 && block[expected_count] == -1);
  MPI_File_seek(file, -1, MPI_SEEK_END);
  MPI_File_seek(file, 2, MPI_SEEK_CUR);
  MPI_File_get_position(file, &offset);
  CHECK(offset == expected_count + 1);
  MPI_File_read(file, block, 1, MPI_INT, &status);
  CHECK(get_count(&status, MPI_INT) == 0);
  MPI_File_get_byte_offset(file, 3000000000LL, &offset);
  CHECK(offset == (3000000000LL * RANK_COUNT + rank) * (MPI_Offset)sizeof(int));
  MPI_File_close(&file);
}

/* A long has 4 bytes in external32, most significant first. */
static void check_external32(void)
{
  long numbers[2] = {0x01020300 + rank, -2}, restored[3] = {0, 0, 7};
  unsigned char bytes[2 * RANK_COUNT][4];
  char representation[MPI_MAX_DATAREP_STRING];
  MPI_Status status;
  MPI_Aint extent;
  MPI_Offset displacement;
  MPI_Datatype element, cyclic;
  open_empty_file();
  set_cyclic_view(MPI_LONG, "external32");
  MPI_File_get_view(file, &displacement, &element, &cyclic, representation);
  MPI_File_get_type_extent(file, cyclic, &extent);
  CHECK(displacement == 0 && element == MPI_LONG && strcmp(representation, "external32") == 0);
  CHECK(extent == 4L * RANK_COUNT);
  MPI_Type_free(&cyclic);
  MPI_File_write_all(file, numbers, 2, MPI_LONG, &status);
  CHECK(get_count(&status, MPI_LONG) == 2);
  MPI_File_read_at_all(file, 0, restored, 3, MPI_LONG, &status);
  CHECK(get_count(&status, MPI_LONG) == 2 && restored[0] == numbers[0] && restored[1] == -2 && restored[2] == 7);
  MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
  MPI_File_read_all(file, bytes, sizeof bytes, MPI_BYTE, MPI_STATUS_IGNORE);
  CHECK(memcmp(bytes[2], "\1\2\3\2", 4) == 0 && memcmp(bytes[RANK_COUNT], "\377\377\377\376", 4) == 0);
  MPI_File_close(&file);
}

/* The strided buffer is larger than the module's staging buffer, and the file ends within its last part. */
static void check_large_strided_buffer(const char* representation)
{
  int* data = malloc(sizeof *data * 2 * (LARGE_LENGTH + 1));
  MPI_Datatype padded;
  MPI_Status status;
  MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &padded);
  MPI_Type_commit(&padded);
  open_empty_file();
  MPI_File_set_view(file, 5, MPI_INT, MPI_INT, representation, MPI_INFO_NULL);
  for (int index = 0; index < 2 * (LARGE_LENGTH + 1); index++)
    data[index] = rank == 0 ? index : -1;
  MPI_File_write_at_all(file, 0, data, rank == 0 ? LARGE_LENGTH : 0, padded, MPI_STATUS_IGNORE);
  if (rank == 1) {
    MPI_File_read_at(file, 0, data, LARGE_LENGTH + 1, padded, &status);
    CHECK(get_count(&status, padded) == LARGE_LENGTH);
    for (int index = 0; index < 2 * (LARGE_LENGTH + 1); index++)
      CHECK(data[index] == (index % 2 == 0 && index < 2 * LARGE_LENGTH ? index : -1));
  }
  MPI_File_close(&file);
  MPI_Type_free(&padded);
  free(data);
}

/* Each rank starts its access only after the previous rank's call has returned. Then the ranks poll the file. */
static void check_progress(void)
{
  MPI_Request request;
  MPI_Offset size = 0;
  open_empty_file();
  if (rank > 0)
    MPI_Recv(NULL, 0, MPI_INT, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_File_iwrite_at_all(file, rank * sizeof rank, &rank, 1, MPI_INT, &request);
  if (rank < RANK_COUNT - 1)
    MPI_Send(NULL, 0, MPI_INT, rank + 1, 0, MPI_COMM_WORLD);
  while (size < RANK_COUNT * (MPI_Offset)sizeof rank)
    MPI_File_get_size(file, &size);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int form = 0; form < FORM_COUNT; form++)
    check_form(form);
  check_end_of_file();
  check_external32();
  check_large_strided_buffer("native");
  check_large_strided_buffer("external32");
  check_progress();
  MPI_Finalize();
  return 0;
}
