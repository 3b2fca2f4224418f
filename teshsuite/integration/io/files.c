/* The scenarios of test_files.py: NAME [ARGUMENT]. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define CHECK(condition)                                                                                               \
  ((condition) ? 0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), MPI_Abort(MPI_COMM_WORLD, 1)))

enum { LENGTH = 25000 };

static int rank, rank_count;
static int values[LENGTH];
static MPI_File file;
static MPI_Status status;

static void open_file(MPI_Comm comm, const char* path, int access_mode)
{
  CHECK(MPI_File_open(comm, path, access_mode, MPI_INFO_NULL, &file) == MPI_SUCCESS);
}

static int get_count(void)
{
  int count;
  MPI_Get_count(&status, MPI_INT, &count);
  return count;
}

static void print_clock(const char* label)
{
  printf("clock %s %d %.9f\n", label, rank, MPI_Wtime());
}

/* Only calls that SMPI has. */
static void time_calls(const char* path)
{
  const MPI_Offset offset = rank * (MPI_Offset)sizeof values;
  open_file(MPI_COMM_WORLD, path, MPI_MODE_CREATE | MPI_MODE_RDWR);
  print_clock("open");
  MPI_File_write_at(file, offset, values, LENGTH, MPI_INT, &status);
  MPI_File_read_at(file, offset, values, LENGTH, MPI_INT, &status);
  print_clock("explicit");
  MPI_File_seek(file, offset, MPI_SEEK_SET);
  MPI_File_write(file, values, LENGTH / 2, MPI_INT, &status);
  MPI_File_read(file, values, LENGTH / 2, MPI_INT, &status);
  MPI_File_sync(file);
  print_clock("individual");
  MPI_File_write_at_all(file, offset, values, LENGTH, MPI_INT, &status);
  MPI_File_read_at_all(file, offset / 2, values, LENGTH / 2 + 7, MPI_INT, &status);
  MPI_File_write_all(file, values, 100, MPI_INT, &status);
  print_clock("collective");
  MPI_File_write_shared(file, values, LENGTH, MPI_INT, &status);
  MPI_File_write_ordered(file, values, 100, MPI_INT, &status);
  print_clock("shared");
  MPI_File_set_view(file, offset, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
  MPI_File_seek(file, 10, MPI_SEEK_SET);
  MPI_File_read_all(file, values, 100, MPI_INT, &status);
  MPI_File_close(&file);
  print_clock("close");
}

/* Prints whether a read returns data. */
static void use_new_calls(const char* path)
{
  MPI_Request request;
  MPI_Offset size;
  open_file(MPI_COMM_WORLD, path, MPI_MODE_CREATE | MPI_MODE_RDWR);
  MPI_File_preallocate(file, 4);
  for (int index = 0; index < LENGTH; index++)
    values[index] = rank + 1;
  double start = MPI_Wtime();
  MPI_File_iwrite_at_all(file, rank * (MPI_Offset)sizeof values, values, LENGTH, MPI_INT, &request);
  MPI_Wait(&request, &status);
  CHECK(get_count() == LENGTH && MPI_Wtime() - start >= sizeof values / 100e6);
  MPI_File_write_at_all_begin(file, rank * 8L, values, 3, MPI_INT);
  MPI_File_write_at_all_end(file, values, &status);
  CHECK(values[0] == rank + 1 && values[2] == rank + 1);
  MPI_File_close(&file);

  CHECK(MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR, MPI_INFO_NULL, &file) !=
        MPI_SUCCESS);
  CHECK(MPI_File_open(MPI_COMM_WORLD, path, rank == 0 ? MPI_MODE_RDWR : 0, MPI_INFO_NULL, &file) != MPI_SUCCESS);
  open_file(MPI_COMM_WORLD, path, MPI_MODE_RDONLY);
  MPI_File_get_size(file, &size);
  CHECK(size == rank_count * (MPI_Offset)sizeof values);
  values[0] = -1;
  MPI_File_iread_at(file, size - 8, values, 5, MPI_INT, &request);
  MPI_Wait(&request, &status);
  CHECK(get_count() == 2);
  MPI_File_close(&file);
  if (rank == 0)
    printf("read %d\n", values[0]);
}

static void open_unmounted_path(const char* path)
{
  int error_class;
  MPI_Error_class(MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_RDONLY, MPI_INFO_NULL, &file), &error_class);
  CHECK(error_class == MPI_ERR_NO_SUCH_FILE);
}

/* All ranks have the file open at the same time, either together or each for itself. */
static void write_rank(const char* communicator_name)
{
  open_file(strcmp(communicator_name, "self") == 0 ? MPI_COMM_SELF : MPI_COMM_WORLD, "ranks.dat",
            MPI_MODE_CREATE | MPI_MODE_WRONLY);
  MPI_Barrier(MPI_COMM_WORLD);
  CHECK(MPI_File_write_at_all(file, rank * sizeof rank, &rank, 1, MPI_INT, &status) == MPI_SUCCESS);
  MPI_File_close(&file);
}

/* It fails in a run that sees the changes of another. */
static void change_files(const char* directory)
{
  char path[4096];
  MPI_Offset size;
  snprintf(path, sizeof path, "%s/new.dat", directory);
  open_file(MPI_COMM_WORLD, path, MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_WRONLY);
  MPI_File_write_ordered(file, "0123456789" + rank, 1, MPI_CHAR, &status);
  MPI_File_close(&file);
  snprintf(path, sizeof path, "%s/appended.dat", directory);
  open_file(MPI_COMM_WORLD, path, MPI_MODE_RDWR | MPI_MODE_APPEND);
  MPI_File_write_shared(file, "+", 1, MPI_CHAR, &status);
  MPI_File_sync(file);
  MPI_File_get_size(file, &size);
  CHECK(size == (MPI_Offset)strlen("old") + rank_count);
  MPI_File_close(&file);
  snprintf(path, sizeof path, "%s/consumed.dat", directory);
  open_file(MPI_COMM_WORLD, path, MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE);
  MPI_File_close(&file);
  snprintf(path, sizeof path, "%s/deleted.dat", directory);
  CHECK(rank != 0 || MPI_File_delete(path, MPI_INFO_NULL) == MPI_SUCCESS);
}

/* Writes and reads every second block of 5 ints. The view is far larger. Prints how much the peak memory grows. */
static void access_strided(const char* path)
{
  MPI_Datatype blocks;
  struct rusage before, after;
  getrusage(RUSAGE_SELF, &before);
  MPI_Type_vector(0x7fffffff, 5, 10, MPI_INT, &blocks);
  MPI_Type_commit(&blocks);
  open_file(MPI_COMM_SELF, path, MPI_MODE_CREATE | MPI_MODE_RDWR);
  MPI_File_set_view(file, 0, MPI_INT, blocks, "native", MPI_INFO_NULL);
  MPI_Type_free(&blocks);
  for (int index = 0; index < LENGTH; index++)
    values[index] = index;
  CHECK(MPI_File_write_at(file, 0, values, LENGTH, MPI_INT, &status) == MPI_SUCCESS && get_count() == LENGTH);
  memset(values, 0, sizeof values);
  CHECK(MPI_File_read_at(file, 0, values, LENGTH, MPI_INT, &status) == MPI_SUCCESS && get_count() == LENGTH);
  for (int index = 0; index < LENGTH; index++)
    CHECK(values[index] == index);
  MPI_File_close(&file);
  getrusage(RUSAGE_SELF, &after);
  printf("memory growth %ld KiB\n", after.ru_maxrss - before.ru_maxrss);
}

int main(int argc, char** argv)
{
  static const struct {
    const char* name;
    void (*run)(const char* argument);
  } scenarios[] = {{"time", time_calls},  {"new", use_new_calls},   {"unmounted", open_unmounted_path},
                   {"ranks", write_rank}, {"change", change_files}, {"strided", access_strided}};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
    if (strcmp(argv[1], scenarios[i].name) == 0)
      scenarios[i].run(argv[2]);
  }
  MPI_Finalize();
  return 0;
}
