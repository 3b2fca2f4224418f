/* write|read DIRECTORY FIRST_SEED SEED_COUNT: accesses one file for each seed, through a random view.
 *
 * The filetype is a random nest of constructors over MPI_INT, with increasing displacements. The ranks interleave their
 * copies of it. The writer stores values that depend on the seed, the rank and the index. The reader checks them. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                                               \
  ((condition)                                                                                                         \
       ? 0                                                                                                             \
       : (fprintf(stderr, "seed %d, line %d: %s\n", seed, __LINE__, #condition), MPI_Abort(MPI_COMM_WORLD, 1)))

enum { MAX_BLOCKS = 4, FILL_VALUE = -7 };

static int rank, rank_count, seed;
static unsigned long long random_state;

/* All ranks draw the same numbers. */
static int draw_number(int min, int max)
{
  random_state = random_state * 6364136223846793005ULL + 1442695040888963407ULL;
  return min + (int)((random_state >> 33) % (unsigned)(max - min + 1));
}

static MPI_Aint get_upper_bound(MPI_Datatype type)
{
  MPI_Aint lower_bound, extent;
  MPI_Type_get_extent(type, &lower_bound, &extent);
  return lower_bound + extent;
}

static void free_derived_type(MPI_Datatype type)
{
  if (type != MPI_INT)
    MPI_Type_free(&type);
}

/* Replaces `type` by one whose bounds are 0 and `extent`. */
static MPI_Datatype resize_type(MPI_Datatype type, MPI_Aint extent)
{
  MPI_Datatype resized;
  MPI_Type_create_resized(type, 0, extent, &resized);
  free_derived_type(type);
  return resized;
}

static MPI_Datatype create_array_type(MPI_Datatype inner)
{
  int sizes[2], subsizes[2], starts[2], distributions[2], arguments[2], grid[2];
  for (int dimension = 0; dimension < 2; dimension++) {
    sizes[dimension] = draw_number(4, 6);
    subsizes[dimension] = draw_number(1, 3);
    starts[dimension] = draw_number(0, sizes[dimension] - subsizes[dimension]);
    distributions[dimension] = draw_number(0, 1) ? MPI_DISTRIBUTE_BLOCK : MPI_DISTRIBUTE_CYCLIC;
    arguments[dimension] = MPI_DISTRIBUTE_DFLT_DARG;
    grid[dimension] = 2;
  }
  MPI_Datatype type;
  int order = draw_number(0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
  if (draw_number(0, 1))
    MPI_Type_create_subarray(2, sizes, subsizes, starts, order, inner, &type);
  else
    MPI_Type_create_darray(4, draw_number(0, 3), 2, sizes, distributions, arguments, grid, order, inner, &type);
  return type;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static MPI_Datatype create_random_type(int depth)
{
  if (depth == 0)
    return MPI_INT;
  int constructor = draw_number(0, 6);
  int count = draw_number(1, MAX_BLOCKS);
  int lengths[MAX_BLOCKS], indices[MAX_BLOCKS], next_index = 0;
  MPI_Aint displacements[MAX_BLOCKS], next_displacement = 0;
  MPI_Datatype members[MAX_BLOCKS], type;
  int is_struct = constructor == 0;
  for (int i = 0; i < count; i++) {
    members[i] = i == 0 || is_struct ? create_random_type(depth - 1) : members[0];
    lengths[i] = draw_number(1, 3);
    indices[i] = next_index + draw_number(0, 2);
    displacements[i] = next_displacement + draw_number(0, 2) * (MPI_Aint)sizeof(int);
    next_index = indices[i] + lengths[i];
    next_displacement = displacements[i] + lengths[i] * get_upper_bound(members[i]);
  }
  if (is_struct) {
    /* Explicit bounds of some members would hide the others. */
    MPI_Type_create_struct(count, lengths, displacements, members, &type);
    type = resize_type(type, next_displacement);
  } else if (constructor == 1) {
    MPI_Type_vector(count, lengths[0], next_index, members[0], &type);
  } else if (constructor == 2) {
    MPI_Type_create_hvector(count, lengths[0], next_displacement, members[0], &type);
  } else if (constructor == 3) {
    MPI_Type_indexed(count, lengths, indices, members[0], &type);
  } else if (constructor == 4) {
    MPI_Type_create_hindexed(count, lengths, displacements, members[0], &type);
  } else if (constructor == 5) {
    MPI_Type_contiguous(count, members[0], &type);
  } else {
    type = create_array_type(members[0]);
  }
  for (int i = 0; i < (is_struct ? count : 1); i++)
    free_derived_type(members[i]);
  return type;
}

/* Returns the number of ints in one filetype. */
static int set_random_view(MPI_File file)
{
  int size;
  MPI_Datatype type = create_random_type(draw_number(1, 3));
  MPI_Aint span = get_upper_bound(type) + draw_number(0, 2) * (MPI_Aint)sizeof(int);
  type = resize_type(type, rank_count * span);
  MPI_Type_commit(&type);
  MPI_Type_size(type, &size);
  MPI_Offset displacement = draw_number(0, 9) + rank * span;
  CHECK(MPI_File_set_view(file, displacement, MPI_INT, type, draw_number(0, 3) ? "native" : "external32",
                          MPI_INFO_NULL) == MPI_SUCCESS);
  MPI_Type_free(&type);
  return size / (int)sizeof(int);
}

static int get_expected_value(int index)
{
  return (seed % 100 * 8 + rank) << 20 | index;
}

static void access_file(const char* path, int is_writer)
{
  MPI_File file;
  int access_mode = is_writer ? MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR : MPI_MODE_RDONLY;
  CHECK(MPI_File_open(MPI_COMM_WORLD, path, access_mode, MPI_INFO_NULL, &file) == MPI_SUCCESS);
  MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
  int tile_length = set_random_view(file);
  int offset = draw_number(0, 2 * tile_length);
  int count = draw_number(1, 3 * tile_length);
  int is_collective = draw_number(0, 1);
  int* values = malloc((count + 1) * sizeof *values);
  for (int index = 0; index <= count; index++)
    values[index] = is_writer && index < count ? get_expected_value(index) : FILL_VALUE;
  if (is_writer)
    (is_collective ? MPI_File_write_at_all : MPI_File_write_at)(file, offset, values, count, MPI_INT,
                                                                MPI_STATUS_IGNORE);
  else
    (is_collective ? MPI_File_read_at : MPI_File_read_at_all)(file, offset, values, count, MPI_INT, MPI_STATUS_IGNORE);
  for (int index = 0; index <= count; index++)
    CHECK(values[index] == (index < count ? get_expected_value(index) : FILL_VALUE));
  free(values);
  MPI_File_close(&file);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  for (seed = atoi(argv[3]); seed < atoi(argv[3]) + atoi(argv[4]); seed++) {
    char path[256];
    snprintf(path, sizeof path, "%s/%d.dat", argv[2], seed);
    random_state = (unsigned long long)seed * 0x9e3779b97f4a7c15ULL;
    access_file(path, strcmp(argv[1], "write") == 0);
  }
  MPI_Finalize();
  return 0;
}
