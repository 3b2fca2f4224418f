/* One handle of every kind is created and freed, including those that SMPI implements with its own MPI calls. */
/* RANKS 4 */
#include <mpi.h>
#include <stddef.h>

static void ignore_operands(void* in, void* inout, int* count, MPI_Datatype* type) {}
static void ignore_error(MPI_Comm* comm, int* code, ...) {}

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Comm comm;
  MPI_Group group;
  MPI_Datatype type;
  MPI_Op op;
  MPI_Info info;
  MPI_Errhandler handler;
  MPI_Win win;
  MPI_File file;
  MPI_Request request;
  MPI_Status status;
  int key, *memory;

  MPI_Comm_group(MPI_COMM_WORLD, &group);
  MPI_Comm_create_group(MPI_COMM_WORLD, group, 0, &comm);
  MPI_Type_create_hvector(2, 1, 2 * sizeof(int), MPI_INT, &type);
  MPI_Op_create(ignore_operands, 1, &op);
  MPI_Info_create(&info);
  MPI_Comm_create_errhandler(ignore_error, &handler);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
  MPI_Alloc_mem(4 * sizeof(int), info, &memory);
  MPI_Win_create(memory, 4 * sizeof(int), sizeof(int), info, comm, &win);
  MPI_File_open(comm, "every-kind.dat", MPI_MODE_CREATE | MPI_MODE_RDWR, info, &file);
  MPI_File_write_at(file, rank * (MPI_Offset)sizeof(int), &rank, 1, MPI_INT, &status);
  MPI_Ibarrier(comm, &request);

  MPI_Wait(&request, &status);
  MPI_File_close(&file);
  MPI_Win_free(&win);
  MPI_Free_mem(memory);
  MPI_Comm_free_keyval(&key);
  MPI_Errhandler_free(&handler);
  MPI_Info_free(&info);
  MPI_Op_free(&op);
  MPI_Type_free(&type);
  MPI_Group_free(&group);
  MPI_Comm_disconnect(&comm);

  MPI_Finalize();
  return 0;
}
