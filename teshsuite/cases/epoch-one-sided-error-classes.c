/* With MPI_ERRORS_RETURN, each invalid one-sided call returns the standard's class and has no effect. */
/* RANKS 2 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                                               \
  ((condition) ? 0 : (fprintf(stderr, "line %d: %s is false\n", __LINE__, #condition), MPI_Abort(MPI_COMM_WORLD, 1)))

#define CHECK_CLASS(expected_class, call) CHECK(get_class(call) == (expected_class))

static int get_class(int error_code)
{
  int error_class;
  MPI_Error_class(error_code, &error_class);
  return error_class;
}

static void ignore_operands(void* in, void* inout, int* count, MPI_Datatype* type) {}

static void check_creation(void)
{
  int cells[2], *base, unit;
  MPI_Aint size;
  MPI_Win window;
  CHECK_CLASS(MPI_ERR_SIZE, MPI_Win_create(cells, -1, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window));
  CHECK_CLASS(MPI_ERR_DISP, MPI_Win_create(cells, 1, 0, MPI_INFO_NULL, MPI_COMM_WORLD, &window));
  CHECK_CLASS(MPI_ERR_NO_MEM, MPI_Win_allocate(1L << 62, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window));
  CHECK_CLASS(MPI_ERR_NO_MEM, MPI_Win_allocate_shared(1L << 62, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window));
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
  CHECK_CLASS(MPI_SUCCESS, MPI_Win_attach(window, cells, sizeof cells));
  CHECK_CLASS(MPI_ERR_RMA_ATTACH, MPI_Win_attach(window, cells + 1, sizeof *cells));
  CHECK_CLASS(MPI_ERR_BASE, MPI_Win_detach(window, cells + 1));
  CHECK_CLASS(MPI_ERR_RMA_FLAVOR, MPI_Win_shared_query(window, 0, &size, &unit, &base));
  MPI_Win_free(&window);
}

static void check_transfers(MPI_Win window, int peer)
{
  int values[2] = {1, 2}, result;
  double real = 1;
  MPI_Op op;
  MPI_Op_create(ignore_operands, 1, &op);
  MPI_Win_fence(0, window);
  CHECK_CLASS(MPI_ERR_RANK, MPI_Put(values, 1, MPI_INT, 2, 0, 1, MPI_INT, window));
  CHECK_CLASS(MPI_ERR_RANK, MPI_Get(values, 1, MPI_INT, MPI_ANY_SOURCE, 0, 1, MPI_INT, window));
  CHECK_CLASS(MPI_ERR_TRUNCATE, MPI_Put(values, 2, MPI_INT, peer, 0, 1, MPI_INT, window));
  CHECK_CLASS(MPI_ERR_TRUNCATE, MPI_Get(values, 1, MPI_INT, peer, 0, 2, MPI_INT, window));
  CHECK_CLASS(MPI_ERR_OP, MPI_Accumulate(values, 1, MPI_INT, peer, 0, 1, MPI_INT, op, window));
  CHECK_CLASS(MPI_ERR_OP, MPI_Accumulate(values, 1, MPI_INT, peer, 0, 1, MPI_INT, MPI_NO_OP, window));
  CHECK_CLASS(MPI_ERR_OP, MPI_Accumulate(&real, 1, MPI_DOUBLE, peer, 0, 1, MPI_DOUBLE, MPI_BAND, window));
  CHECK_CLASS(MPI_ERR_TYPE, MPI_Accumulate(values, 2, MPI_INT, peer, 0, 1, MPI_DOUBLE, MPI_SUM, window));
  CHECK_CLASS(MPI_ERR_TYPE, MPI_Get_accumulate(values, 1, MPI_DATATYPE_NULL, &result, 1, MPI_INT, peer, 0, 1, MPI_INT,
                                               MPI_SUM, window));
  CHECK_CLASS(MPI_ERR_BUFFER,
              MPI_Get_accumulate(values, 1, MPI_INT, NULL, 1, MPI_INT, peer, 0, 1, MPI_INT, MPI_SUM, window));
  CHECK_CLASS(MPI_ERR_BUFFER, MPI_Compare_and_swap(values, NULL, &result, MPI_INT, peer, 0, window));
  CHECK_CLASS(MPI_ERR_TYPE, MPI_Compare_and_swap(values, values + 1, &result, MPI_FLOAT, peer, 0, window));
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  CHECK_CLASS(MPI_ERR_RMA_SYNC, MPI_Put(values, 1, MPI_INT, peer, 0, 1, MPI_INT, window));
  MPI_Op_free(&op);
}

static void check_synchronization(MPI_Win window, int peer)
{
  int value = 1, flag;
  CHECK_CLASS(MPI_ERR_ASSERT, MPI_Win_fence(MPI_MODE_NOCHECK, window));
  CHECK_CLASS(MPI_ERR_LOCKTYPE, MPI_Win_lock(-1, peer, 0, window));
  CHECK_CLASS(MPI_ERR_RANK, MPI_Win_lock(MPI_LOCK_SHARED, 2, 0, window));
  CHECK_CLASS(MPI_ERR_RMA_SYNC, MPI_Win_unlock(peer, window));
  CHECK_CLASS(MPI_ERR_RMA_SYNC, MPI_Win_unlock_all(window));
  CHECK_CLASS(MPI_ERR_RMA_SYNC, MPI_Win_flush_all(window));
  CHECK_CLASS(MPI_ERR_RMA_SYNC, MPI_Win_complete(window));
  CHECK_CLASS(MPI_ERR_RMA_SYNC, MPI_Win_wait(window));
  CHECK_CLASS(MPI_ERR_RMA_SYNC, MPI_Win_test(window, &flag));
  MPI_Win_start(MPI_GROUP_EMPTY, 0, window);
  CHECK_CLASS(MPI_ERR_RMA_SYNC, MPI_Put(&value, 1, MPI_INT, peer, 0, 1, MPI_INT, window));
  MPI_Win_complete(window);

  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, peer, 0, window); /* EXPECT epoch 2 0-1 */
  CHECK_CLASS(MPI_ERR_RMA_SYNC, MPI_Put(&value, 1, MPI_INT, 1 - peer, 0, 1, MPI_INT, window));
  CHECK_CLASS(MPI_ERR_RMA_SYNC, MPI_Win_flush(1 - peer, window));
  CHECK_CLASS(MPI_ERR_RMA_SYNC, MPI_Win_lock_all(0, window)); /* EXPECT epoch 2 0-1 */
  CHECK_CLASS(MPI_ERR_RMA_SYNC, MPI_Win_free(&window));
  CHECK_CLASS(MPI_SUCCESS, MPI_Win_unlock(peer, window));
}

int main(int argc, char** argv)
{
  int rank, cells[2] = {0, 0};
  MPI_Win window;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  check_creation();
  MPI_Win_create(cells, sizeof cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
  CHECK_CLASS(MPI_ERR_RMA_FLAVOR, MPI_Win_attach(window, &rank, sizeof rank));
  check_transfers(window, 1 - rank);
  check_synchronization(window, 1 - rank);
  MPI_Win_free(&window);
  CHECK(cells[0] == 0 && cells[1] == 0);
  MPI_Finalize();
  return 0;
}
