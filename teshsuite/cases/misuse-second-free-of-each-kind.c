/* Each second free returns its error class, and the run continues. */
/* RANKS 4 */
#include <mpi.h>

static void ignore_operands(void* in, void* inout, int* count, MPI_Datatype* type) {}
static void ignore_error(MPI_Comm* comm, int* code, ...) {}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  MPI_Comm comm[2];
  MPI_Op op[2];
  MPI_Info info[2];
  MPI_Errhandler handler[2];
  MPI_Win window[2];
  MPI_Request request[2];
  int key[2], error_count = 0;
  void* memory = NULL;

  MPI_Comm_dup(MPI_COMM_WORLD, comm);
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, window);
  MPI_Op_create(ignore_operands, 1, op);
  MPI_Info_create(info);
  MPI_Comm_create_errhandler(ignore_error, handler);
  MPI_Recv_init(key, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, request);
  MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, key, NULL);
  MPI_Alloc_mem(8, MPI_INFO_NULL, &memory);
  comm[1] = comm[0], window[1] = window[0], op[1] = op[0], info[1] = info[0];
  handler[1] = handler[0], request[1] = request[0], key[1] = key[0];
  MPI_Barrier(MPI_COMM_WORLD);

  for (int i = 0; i < 2; i++) {
    error_count += MPI_Win_free(&window[i]) != i * MPI_ERR_WIN;          /* EXPECT double-free 4 0-3 */
    error_count += MPI_Comm_free(&comm[i]) != i * MPI_ERR_COMM;          /* EXPECT double-free 4 0-3 */
    error_count += MPI_Op_free(&op[i]) != i * MPI_ERR_OP;                /* EXPECT double-free 4 0-3 */
    error_count += MPI_Info_free(&info[i]) != i * MPI_ERR_INFO;          /* EXPECT double-free 4 0-3 */
    error_count += MPI_Errhandler_free(&handler[i]) != i * MPI_ERR_ARG;  /* EXPECT double-free 4 0-3 */
    error_count += MPI_Request_free(&request[i]) != i * MPI_ERR_REQUEST; /* EXPECT double-free 4 0-3 */
    error_count += MPI_Type_free_keyval(&key[i]) != i * MPI_ERR_KEYVAL;  /* EXPECT double-free 4 0-3 */
    error_count += MPI_Free_mem(memory) != i * MPI_ERR_BASE;             /* EXPECT double-free 4 0-3 */
  }

  MPI_Finalize();
  return error_count;
}
