/* A file call that fails returns the standard's error class, on all members if it is collective, and changes no data.
 */
/* RANKS 2 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHECK(condition)                                                                                               \
  ((condition) ? 0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), MPI_Abort(MPI_COMM_WORLD, 1)))
#define CHECK_CLASS(call, expected_class) CHECK(get_error_class(call) == (expected_class))

static int rank, handler_call_count;
static MPI_File file;
static char data[8192] = "abcdefgh";

static int get_error_class(int error_code)
{
  int error_class;
  MPI_Error_class(error_code, &error_class);
  return error_class;
}

static int open_file(const char* path, int access_mode)
{
  return MPI_File_open(MPI_COMM_WORLD, path, access_mode, MPI_INFO_NULL, &file);
}

static void check_open_errors(void)
{
  CHECK_CLASS(open_file("kept.dat", MPI_MODE_CREATE), MPI_ERR_AMODE);
  CHECK_CLASS(open_file("kept.dat", MPI_MODE_RDONLY | MPI_MODE_CREATE), MPI_ERR_AMODE);
  CHECK_CLASS(open_file("kept.dat", MPI_MODE_RDWR | MPI_MODE_SEQUENTIAL), MPI_ERR_AMODE);
  CHECK_CLASS(open_file("kept.dat", rank == 0 ? MPI_MODE_RDWR : 0), MPI_ERR_AMODE);
  CHECK_CLASS(open_file("kept.dat", rank == 0 ? MPI_MODE_RDWR : MPI_MODE_RDONLY), MPI_ERR_NOT_SAME);
  CHECK_CLASS(open_file(rank == 0 ? "kept.dat" : "other.dat", MPI_MODE_RDWR), MPI_ERR_NOT_SAME);
  CHECK_CLASS(open_file("kept.dat", MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE),
              MPI_ERR_FILE_EXISTS);
  CHECK_CLASS(open_file("missing/new.dat", MPI_MODE_RDWR | MPI_MODE_CREATE), MPI_ERR_NO_SUCH_FILE);
  CHECK_CLASS(open_file("kept.dat/new.dat", MPI_MODE_RDWR | MPI_MODE_CREATE), MPI_ERR_BAD_FILE);
  CHECK_CLASS(open_file(".", MPI_MODE_RDONLY), MPI_ERR_BAD_FILE);
  CHECK_CLASS(open_file("", MPI_MODE_RDONLY), MPI_ERR_BAD_FILE);
  CHECK(file == MPI_FILE_NULL);
  CHECK_CLASS(MPI_File_delete("missing.dat", MPI_INFO_NULL), MPI_ERR_NO_SUCH_FILE);
}

static void check_mode_errors(void)
{
  char byte;
  CHECK(open_file(rank == 0 ? "ufs:kept.dat" : "./kept.dat", MPI_MODE_RDONLY) == MPI_SUCCESS);
  CHECK_CLASS(MPI_File_write_all(file, data, 1, MPI_CHAR, MPI_STATUS_IGNORE), MPI_ERR_READ_ONLY);
  CHECK_CLASS(MPI_File_set_size(file, 0), MPI_ERR_READ_ONLY);
  MPI_File_close(&file);
  CHECK(open_file("kept.dat", MPI_MODE_WRONLY | MPI_MODE_CREATE | MPI_MODE_SEQUENTIAL) == MPI_SUCCESS);
  CHECK_CLASS(MPI_File_read_ordered(file, &byte, 1, MPI_CHAR, MPI_STATUS_IGNORE), MPI_ERR_ACCESS);
  CHECK_CLASS(MPI_File_write_at(file, 0, "x", 1, MPI_CHAR, MPI_STATUS_IGNORE), MPI_ERR_UNSUPPORTED_OPERATION);
  CHECK_CLASS(MPI_File_seek_shared(file, 0, MPI_SEEK_SET), MPI_ERR_UNSUPPORTED_OPERATION);
  CHECK_CLASS(MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL), MPI_ERR_ARG);
  MPI_File_close(&file);
}

static void check_argument_errors(void)
{
  const int decreasing[2] = {1, 0};
  MPI_Datatype type;
  MPI_Offset offset;
  CHECK(open_file("kept.dat", MPI_MODE_RDWR) == MPI_SUCCESS);
  CHECK_CLASS(MPI_File_set_size(file, rank), MPI_ERR_NOT_SAME);
  CHECK_CLASS(MPI_File_preallocate(file, -rank), MPI_ERR_ARG);
  CHECK_CLASS(MPI_File_seek(file, -1, MPI_SEEK_CUR), MPI_ERR_ARG);
  CHECK_CLASS(MPI_File_seek(file, 0, 12345), MPI_ERR_ARG);
  CHECK_CLASS(MPI_File_get_size(file, NULL), MPI_ERR_ARG);
  CHECK_CLASS(MPI_File_write_at_all(file, -rank, data, 1, MPI_CHAR, MPI_STATUS_IGNORE),
              rank == 0 ? MPI_SUCCESS : MPI_ERR_ARG);
  CHECK_CLASS(MPI_File_read_all_end(file, data, MPI_STATUS_IGNORE), MPI_ERR_IO);
  CHECK_CLASS(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "unknown", MPI_INFO_NULL), MPI_ERR_UNSUPPORTED_DATAREP);
  CHECK_CLASS(MPI_File_set_view(file, 0, MPI_INT, MPI_CHAR, "native", MPI_INFO_NULL), MPI_ERR_ARG);
  MPI_Type_create_indexed_block(2, 1, decreasing, MPI_INT, &type);
  CHECK_CLASS(MPI_File_set_view(file, 0, MPI_INT, type, "native", MPI_INFO_NULL), MPI_ERR_TYPE);
  MPI_Type_commit(&type);
  CHECK_CLASS(MPI_File_set_view(file, 0, MPI_INT, rank == 0 ? type : MPI_INT, "native", MPI_INFO_NULL), MPI_ERR_IO);
  MPI_Type_free(&type);
  CHECK(MPI_File_get_byte_offset(file, 3, &offset) == MPI_SUCCESS && offset == 3);
  CHECK(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "NATIVE", MPI_INFO_NULL) == MPI_SUCCESS);
  CHECK_CLASS(MPI_File_write(file, "xyz", 3, MPI_CHAR, MPI_STATUS_IGNORE), MPI_ERR_IO);
  CHECK_CLASS(MPI_File_write_at(file, 1LL << 62, data, 1, MPI_INT, MPI_STATUS_IGNORE), MPI_ERR_ARG);
  MPI_File_close(&file);
}

static void count_error(MPI_File* handle, int* error_code, ...)
{
  handler_call_count += *handle == file && get_error_class(*error_code) == MPI_ERR_NO_SPACE;
}

/* The size limit makes the first write short, and the next one fail. */
static void check_full_disk(void)
{
  const MPI_Offset limit_bytes = 1 << 24;
  struct rlimit original, limit;
  MPI_Errhandler handler;
  MPI_Request request;
  MPI_Status status;
  int count;
  MPI_File_create_errhandler(count_error, &handler);
  MPI_File_set_errhandler(MPI_FILE_NULL, handler);
  MPI_File_open(MPI_COMM_SELF, "full.dat", MPI_MODE_WRONLY | MPI_MODE_CREATE | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                &file);
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN);
  MPI_Errhandler_free(&handler);
  signal(SIGXFSZ, SIG_IGN);
  getrlimit(RLIMIT_FSIZE, &original);
  limit = (struct rlimit){limit_bytes, original.rlim_max};
  CHECK(setrlimit(RLIMIT_FSIZE, &limit) == 0);
  CHECK_CLASS(MPI_File_write_at(file, limit_bytes - 100, data, sizeof data, MPI_CHAR, &status), MPI_ERR_NO_SPACE);
  MPI_Get_count(&status, MPI_CHAR, &count);
  CHECK(count == 100);
  CHECK(MPI_File_iwrite_at(file, limit_bytes, data, 1, MPI_CHAR, &request) == MPI_SUCCESS);
  CHECK_CLASS(MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_ERR_NO_SPACE);
  CHECK(MPI_File_write_at_all_begin(file, limit_bytes, data, 1, MPI_CHAR) == MPI_SUCCESS);
  CHECK_CLASS(MPI_File_write_at_all_end(file, data, MPI_STATUS_IGNORE), MPI_ERR_NO_SPACE);
  CHECK_CLASS(MPI_File_set_size(file, 2 * limit_bytes), MPI_ERR_NO_SPACE);
  CHECK(handler_call_count == 4);
  setrlimit(RLIMIT_FSIZE, &original);
  MPI_File_close(&file);
}

/* The ranks share one working directory, so only one of them runs this. */
static void check_delete_on_close(void)
{
  const int access_mode = MPI_MODE_WRONLY | MPI_MODE_CREATE | MPI_MODE_DELETE_ON_CLOSE;
  CHECK(mkdir("inner", 0777) == 0 && chdir("inner") == 0);
  MPI_File_open(MPI_COMM_SELF, "kept.dat", access_mode, MPI_INFO_NULL, &file);
  CHECK(chdir("..") == 0 && MPI_File_close(&file) == MPI_SUCCESS && rmdir("inner") == 0);

  /* A close that fails still releases the handle. */
  MPI_File_open(MPI_COMM_SELF, "replaced", access_mode, MPI_INFO_NULL, &file);
  CHECK(unlink("replaced") == 0 && mkdir("replaced", 0777) == 0);
  CHECK_CLASS(MPI_File_close(&file), MPI_ERR_BAD_FILE);
  CHECK(file == MPI_FILE_NULL && rmdir("replaced") == 0);
}

int main(int argc, char** argv)
{
  char stored[16] = "";
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  CHECK(open_file("kept.dat", MPI_MODE_WRONLY | MPI_MODE_CREATE) == MPI_SUCCESS);
  MPI_File_write_ordered(file, data + 4L * rank, 4, MPI_CHAR, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  check_open_errors();
  check_mode_errors();
  check_argument_errors();
  if (rank == 0) {
    check_full_disk();
    check_delete_on_close();
  }
  CHECK(open_file("kept.dat", MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE) == MPI_SUCCESS);
  MPI_File_read(file, stored, sizeof stored - 1, MPI_CHAR, MPI_STATUS_IGNORE);
  CHECK(strcmp(stored, "abcdefgh") == 0);
  MPI_File_close(&file);
  MPI_Finalize();
  return 0;
}
