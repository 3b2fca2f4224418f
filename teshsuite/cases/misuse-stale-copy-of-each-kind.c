/* A new object of the same kind is created before each second free, and would reuse the freed address. */
/* RANKS 2 */
#include <mpi.h>
#include <stddef.h>

#define RENEW(type, make, release)                                                                                     \
  type created;                                                                                                        \
  make;                                                                                                                \
  type stale = created;                                                                                                \
  release(&created);                                                                                                   \
  make
#define FREE_MEMORY(block) MPI_Free_mem(*(block))

static void combine_operands(void* in, void* out, int* count, MPI_Datatype* type) {}
static void ignore_error(MPI_Comm* comm, int* code, ...) {}

static void make_window(MPI_Win* window)
{
  MPI_Win_create(NULL, 0, 1, MPI_INFO_NULL, MPI_COMM_WORLD, window);
}

static void open_file(MPI_File* file)
{
  MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, file);
}

static void make_request(MPI_Request* request)
{
  MPI_Recv_init(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, request);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Group world;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  {
    RENEW(MPI_Comm, MPI_Comm_dup(MPI_COMM_WORLD, &created), MPI_Comm_free);
    MPI_Comm_free(&stale); /* EXPECT double-free 2 0-1 */
    MPI_Comm_free(&created);
  }
  {
    RENEW(MPI_Group, MPI_Group_incl(world, 1, &rank, &created), MPI_Group_free);
    MPI_Group_free(&stale); /* EXPECT double-free 2 0-1 */
    MPI_Group_free(&created);
  }
  {
    RENEW(MPI_Datatype, MPI_Type_dup(MPI_INT, &created), MPI_Type_free);
    MPI_Type_free(&stale); /* EXPECT double-free 2 0-1 */
    MPI_Type_free(&created);
  }
  {
    RENEW(MPI_Op, MPI_Op_create(combine_operands, 1, &created), MPI_Op_free);
    MPI_Op_free(&stale); /* EXPECT double-free 2 0-1 */
    MPI_Op_free(&created);
  }
  {
    RENEW(MPI_Info, MPI_Info_create(&created), MPI_Info_free);
    MPI_Info_free(&stale); /* EXPECT double-free 2 0-1 */
    MPI_Info_free(&created);
  }
  {
    RENEW(MPI_Errhandler, MPI_Comm_create_errhandler(ignore_error, &created), MPI_Errhandler_free);
    MPI_Errhandler_free(&stale); /* EXPECT double-free 2 0-1 */
    MPI_Errhandler_free(&created);
  }
  {
    RENEW(MPI_Win, make_window(&created), MPI_Win_free);
    MPI_Win_free(&stale); /* EXPECT double-free 2 0-1 */
    MPI_Win_free(&created);
  }
  {
    RENEW(MPI_File, open_file(&created), MPI_File_close);
    MPI_File_close(&stale); /* EXPECT double-free 2 0-1 */
    MPI_File_close(&created);
  }
  {
    RENEW(MPI_Request, make_request(&created), MPI_Request_free);
    MPI_Request_free(&stale); /* EXPECT double-free 2 0-1 */
    MPI_Request_free(&created);
  }
  {
    RENEW(void*, MPI_Alloc_mem(100, MPI_INFO_NULL, &created), FREE_MEMORY);
    FREE_MEMORY(&stale); /* EXPECT double-free 2 0-1 */
    FREE_MEMORY(&created);
  }
  {
    RENEW(void*, MPI_Alloc_mem(100 << 20, MPI_INFO_NULL, &created), FREE_MEMORY);
    FREE_MEMORY(&stale); /* EXPECT double-free 2 0-1 */
    FREE_MEMORY(&created);
  }
  MPI_Group_free(&world);

  MPI_Finalize();
  return 0;
}
