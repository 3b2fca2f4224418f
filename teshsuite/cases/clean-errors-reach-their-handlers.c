/* Each invalid argument raises its error class once, on the handler of the right object of the calling rank. */
/* RANKS 2 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check_condition(condition, #condition, __LINE__)

static void check_condition(int condition, const char* expression, int line)
{
  if (!condition) {
    fprintf(stderr, "line %d: check failed: %s\n", line, expression);
    abort();
  }
}

#define CHECK_RAISES(call, owner, error_class) CHECK((call) == (error_class) && take_error(owner) == (error_class))

static struct {
  const void* owner;
  int code;
  int count;
} raised;

static void record_error(const void* owner, int code)
{
  raised.owner = owner;
  raised.code = code;
  raised.count++;
}

static int take_error(const void* expected_owner)
{
  int code = raised.count == 1 && raised.owner == expected_owner ? raised.code : -1;
  raised.count = 0;
  return code;
}

static void handle_comm_error(MPI_Comm* comm, int* code, ...)
{
  record_error(*comm, *code);
}

static void handle_window_error(MPI_Win* window, int* code, ...)
{
  record_error(*window, *code);
}

static void handle_file_error(MPI_File* file, int* code, ...)
{
  record_error(*file, *code);
  *code = MPI_ERR_IO;
}

static void check_transfer_arguments(MPI_Comm comm)
{
  int value = 0;
  MPI_Request request;
  MPI_Datatype empty;
  CHECK_RAISES(MPI_Send(&value, 1, MPI_INT, 2, 0, comm), comm, MPI_ERR_RANK);
  CHECK_RAISES(PMPI_Send(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm), comm, MPI_ERR_RANK);
  CHECK_RAISES(MPI_Irecv(&value, 1, MPI_INT, -1, 0, comm, &request), comm, MPI_ERR_RANK);
  CHECK_RAISES(MPI_Send(&value, 1, MPI_INT, 0, MPI_ANY_TAG, comm), comm, MPI_ERR_TAG);
  CHECK_RAISES(MPI_Probe(0, -2, comm, MPI_STATUS_IGNORE), comm, MPI_ERR_TAG);
  CHECK_RAISES(MPI_Send(&value, -1, MPI_INT, 0, 0, comm), comm, MPI_ERR_COUNT);
  CHECK_RAISES(MPI_Send(NULL, 1, MPI_INT, 0, 0, comm), comm, MPI_ERR_BUFFER);
  CHECK_RAISES(MPI_Bcast(MPI_BOTTOM, 1, MPI_INT, 0, comm), comm, MPI_ERR_BUFFER);
  CHECK_RAISES(MPI_Send(&value, 1, MPI_DATATYPE_NULL, 0, 0, comm), comm, MPI_ERR_TYPE);
  CHECK_RAISES(MPI_Isend(&value, 1, MPI_INT, 0, 0, comm, NULL), comm, MPI_ERR_ARG);
  CHECK_RAISES(MPI_Bcast(&value, 1, MPI_INT, 2, comm), comm, MPI_ERR_ROOT);
  CHECK_RAISES(MPI_Bcast(&value, 1, MPI_INT, MPI_PROC_NULL, comm), comm, MPI_ERR_ROOT);
  CHECK_RAISES(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_OP_NULL, comm), comm, MPI_ERR_OP);
  MPI_Type_contiguous(0, MPI_INT, &empty);
  CHECK_RAISES(MPI_Bcast(&value, 1, empty, 0, comm), comm, MPI_ERR_TYPE);
  MPI_Type_commit(&empty);
  MPI_Bcast(NULL, 1, empty, 0, comm);
  MPI_Send(NULL, 1, MPI_INT, MPI_PROC_NULL, 0, comm);
  MPI_Type_free(&empty);
  CHECK(raised.count == 0);
}

static void check_errors_without_object(void)
{
  int value = 0;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Comm world = MPI_COMM_WORLD;
  CHECK_RAISES(MPI_Comm_size(MPI_COMM_NULL, &value), world, MPI_ERR_COMM);
  CHECK_RAISES(MPI_Comm_size((MPI_Comm)8, &value), world, MPI_ERR_COMM);
  CHECK_RAISES(MPI_Comm_size((MPI_Comm)MPI_INT, &value), world, MPI_ERR_COMM);
  CHECK_RAISES(MPI_Group_size(MPI_GROUP_NULL, &value), world, MPI_ERR_GROUP);
  CHECK_RAISES(MPI_Win_fence(0, MPI_WIN_NULL), world, MPI_ERR_WIN);
  CHECK_RAISES(MPI_Type_free(&type), world, MPI_ERR_TYPE);
  CHECK_RAISES(MPI_Type_commit(NULL), world, MPI_ERR_ARG);
  CHECK_RAISES(MPI_Type_create_struct(1, (int[]){1}, (MPI_Aint[]){0}, &type, &type), world, MPI_ERR_TYPE);
  CHECK_RAISES(MPI_Get_count(MPI_STATUS_IGNORE, MPI_INT, &value), world, MPI_ERR_ARG);
  CHECK_RAISES(MPI_Waitall(1, NULL, MPI_STATUSES_IGNORE), world, MPI_ERR_ARG);
  CHECK_RAISES(MPI_Alloc_mem((MPI_Aint)1 << 62, MPI_INFO_NULL, &type), world, MPI_ERR_NO_MEM);
  CHECK_RAISES(MPI_Error_class(-5, &value), world, MPI_ERR_ARG);
  CHECK_RAISES(MPI_Add_error_string(MPI_ERR_TAG, "tag"), world, MPI_ERR_ARG);
  CHECK_RAISES(MPI_Init(NULL, NULL), world, MPI_ERR_OTHER);
}

static void check_failed_receive(MPI_Comm comm, int rank)
{
  int sent[2] = {0}, received = 0;
  MPI_Request request;
  MPI_Status status;
  MPI_Irecv(&received, 1, MPI_INT, 1 - rank, 0, comm, &request);
  MPI_Send(sent, 2, MPI_INT, 1 - rank, 0, comm);
  CHECK(MPI_Waitall(1, &request, &status) == MPI_ERR_IN_STATUS && status.MPI_ERROR == MPI_ERR_TRUNCATE);
  CHECK(take_error(comm) == MPI_ERR_TRUNCATE);
}

static void check_window_and_file(int rank)
{
  MPI_Errhandler handler;
  MPI_Win window;
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_get_errhandler(window, &handler);
  CHECK(handler == MPI_ERRORS_ARE_FATAL);
  MPI_Win_create_errhandler(handle_window_error, &handler);
  MPI_Win_set_errhandler(window, handler);
  CHECK_RAISES(MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler), MPI_COMM_WORLD, MPI_ERR_ARG);
  MPI_Errhandler_free(&handler);
  CHECK_RAISES(MPI_Put(&rank, -1, MPI_INT, 0, 0, 1, MPI_INT, window), window, MPI_ERR_COUNT);
  CHECK_RAISES(MPI_Win_lock(MPI_LOCK_SHARED, 2, 0, window), window, MPI_ERR_RANK);
  MPI_Win_free(&window);

  MPI_File_create_errhandler(handle_file_error, &handler);
  if (rank == 0)
    MPI_File_set_errhandler(MPI_FILE_NULL, handler);
  MPI_Errhandler_free(&handler);
  MPI_Barrier(MPI_COMM_WORLD);
  CHECK(MPI_File_sync(MPI_FILE_NULL) == (rank == 0 ? MPI_ERR_IO : MPI_ERR_FILE));
  CHECK(take_error(MPI_FILE_NULL) == (rank == 0 ? MPI_ERR_FILE : -1));
}

static void check_added_codes(MPI_Comm comm)
{
  char string[MPI_MAX_ERROR_STRING];
  int error_class, code, result, flag, *last_used;
  MPI_Add_error_class(&error_class);
  MPI_Add_error_code(error_class, &code);
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_LASTUSEDCODE, &last_used, &flag);
  CHECK(error_class > MPI_ERR_LASTCODE && *last_used == error_class && code != error_class);
  CHECK(MPI_Error_class(code, &result) == MPI_SUCCESS && result == error_class);
  CHECK(MPI_Error_string(code, string, &result) == MPI_SUCCESS && result == 0 && *string == '\0');
  MPI_Add_error_string(code, "first");
  MPI_Add_error_string(code, "second");
  CHECK(MPI_Error_string(code, string, &result) == MPI_SUCCESS && result == 6 && strcmp(string, "second") == 0);
  CHECK(MPI_Error_string(MPI_ERR_RANK, string, &result) == MPI_SUCCESS && strcmp(string, "MPI_ERR_RANK") == 0);
  CHECK(MPI_Comm_call_errhandler(comm, code) == MPI_SUCCESS && take_error(comm) == code);
}

int main(int argc, char** argv)
{
  int rank;
  MPI_Errhandler handler;
  MPI_Comm comm;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_create_errhandler(handle_comm_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Errhandler_free(&handler);
  MPI_Comm_split(MPI_COMM_WORLD, 0, rank, &comm);
  MPI_Comm_get_errhandler(comm, &handler);
  MPI_Errhandler_free(&handler);
  check_transfer_arguments(comm);
  check_errors_without_object();
  check_failed_receive(comm, rank);
  check_window_and_file(rank);
  check_added_codes(comm);
  MPI_Comm_free(&comm);
  return MPI_Finalize();
}
