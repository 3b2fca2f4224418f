/* Non-blocking collectives return at once and complete in any order, also around blocking ones and after their handles
 * are freed. Invalid arguments give the standard's error classes. */
/* RANKS 4 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

#define CHECK(condition)                                                                                               \
  ((condition) ? 0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), MPI_Abort(MPI_COMM_WORLD, 1)))
#define CHECK_CLASS(call, expected_class) CHECK(get_error_class(call) == (expected_class))

enum { RANK_COUNT = 4, ROUND_COUNT = 12 };

static int rank;

static void check_completion_orders(void)
{
  static int sums[ROUND_COUNT], broadcasts[ROUND_COUNT];
  MPI_Request requests[ROUND_COUNT][3];
  for (int i = 0; i < ROUND_COUNT; i++) {
    sums[i] = rank * i;
    broadcasts[i] = rank + i;
    MPI_Iallreduce(MPI_IN_PLACE, &sums[i], 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[i][0]);
    MPI_Ibarrier(MPI_COMM_WORLD, &requests[i][1]);
    MPI_Ibcast(&broadcasts[i], 1, MPI_INT, i % RANK_COUNT, MPI_COMM_WORLD, &requests[i][2]);
    int maximum = rank + i;
    MPI_Allreduce(MPI_IN_PLACE, &maximum, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    CHECK(maximum == RANK_COUNT - 1 + i);
  }
  for (int step = 0; step < ROUND_COUNT; step++) {
    int i = (5 * step + 7 * rank) % ROUND_COUNT;
    MPI_Waitall(3, requests[i], MPI_STATUSES_IGNORE);
    CHECK(sums[i] == 6 * i && broadcasts[i] == i % RANK_COUNT + i);
  }
}

static void append_digits(void* in, void* inout, int* count, MPI_Datatype* type)
{
  const int* left = in;
  int* right = inout;
  (void)type;
  for (int i = 0; i < *count; i++, left += 2, right += 2) {
    right[0] += left[0] * right[1];
    right[1] *= left[1];
  }
}

static void check_freed_handles(void)
{
  MPI_Comm comm;
  MPI_Op op;
  MPI_Datatype number;
  MPI_Request request;
  int digits[2] = {rank + 1, 10};
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Op_create(append_digits, 0, &op);
  MPI_Type_contiguous(2, MPI_INT, &number);
  MPI_Type_commit(&number);
  MPI_Iallreduce(MPI_IN_PLACE, digits, 1, number, op, comm, &request);
  MPI_Op_free(&op);
  MPI_Type_free(&number);
  MPI_Comm_free(&comm);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(digits[0] == 1234);
}

/* The sum depends on the order of its terms, but must be the same on all ranks. */
static void check_identical_rounding(void)
{
  double term = (double[]){1e16, 1, -1e16, 1}[rank];
  double sums[RANK_COUNT];
  MPI_Request request;
  MPI_Iallreduce(&term, &sums[rank], 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, sums, 1, MPI_DOUBLE, MPI_COMM_WORLD);
  CHECK(sums[0] == sums[1] && sums[0] == sums[2] && sums[0] == sums[3]);
}

static void check_barrier(MPI_Comm comm)
{
  for (int late_rank = 0; late_rank < RANK_COUNT; late_rank++) {
    MPI_Request request;
    if (rank == late_rank)
      usleep(50000);
    double entry_time = MPI_Wtime();
    MPI_Ibarrier(comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    double exit_time = MPI_Wtime();
    MPI_Bcast(&entry_time, 1, MPI_DOUBLE, late_rank, MPI_COMM_WORLD);
    CHECK(exit_time >= entry_time);
  }
}

/* The ranks start one after the other. With SMPI's mpi.h, where MPI_ROOT is 0, the first ones cannot know their role.
 */
static void check_roots_in_sequence(MPI_Comm bridge, int first_rank)
{
  static int value, gathered[2];
  int is_root = rank == 0;
  int local_root = is_root ? MPI_ROOT : MPI_PROC_NULL;
  int root = rank % 2 == 1 ? 0 : local_root;
  int position = (rank + RANK_COUNT - first_rank) % RANK_COUNT;
  MPI_Request requests[2];
  value = is_root ? 40 + first_rank : -1;
  gathered[0] = gathered[1] = -1;
  if (position > 0)
    MPI_Recv(NULL, 0, MPI_INT, (rank + RANK_COUNT - 1) % RANK_COUNT, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Ibcast(&value, 1, MPI_INT, root, bridge, &requests[0]);
  MPI_Igather(&rank, 1, MPI_INT, gathered, 1, MPI_INT, root, bridge, &requests[1]);
  if (position < RANK_COUNT - 1)
    MPI_Send(NULL, 0, MPI_INT, (rank + 1) % RANK_COUNT, 0, MPI_COMM_WORLD);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  CHECK(value == (rank == 2 ? -1 : 40 + first_rank));
  CHECK(gathered[0] == (is_root ? 1 : -1) && gathered[1] == (is_root ? 3 : -1));
}

static int get_error_class(int error_code)
{
  int error_class;
  MPI_Error_class(error_code, &error_class);
  return error_class;
}

static void check_errors(MPI_Comm bridge)
{
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Datatype uncommitted;
  int in[2 * RANK_COUNT] = {0}, out[2 * RANK_COUNT], negative[RANK_COUNT] = {1, 1, -1, 1};
  MPI_Type_contiguous(1, MPI_INT, &uncommitted);
  MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(bridge, MPI_ERRORS_RETURN);
  CHECK_CLASS(MPI_Allgather(in, 1, uncommitted, out, 1, MPI_INT, world), MPI_ERR_TYPE);
  CHECK_CLASS(MPI_Allgather(in, 1, MPI_INT, out, 1, MPI_DATATYPE_NULL, world), MPI_ERR_TYPE);
  CHECK_CLASS(MPI_Allgather(in, 1, MPI_INT, NULL, 1, MPI_INT, world), MPI_ERR_BUFFER);
  CHECK_CLASS(MPI_Allgather(in, 2, MPI_INT, out, 1, MPI_INT, world), MPI_ERR_TRUNCATE);
  CHECK_CLASS(MPI_Allgatherv(in, 1, MPI_INT, out, negative, in, MPI_INT, world), MPI_ERR_COUNT);
  CHECK_CLASS(MPI_Alltoall(in, -1, MPI_INT, out, 1, MPI_INT, world), MPI_ERR_COUNT);
  CHECK_CLASS(MPI_Alltoallv(in, in, NULL, MPI_INT, out, in, in, MPI_INT, world), MPI_ERR_ARG);
  CHECK_CLASS(MPI_Reduce_scatter(in, out, negative, MPI_INT, MPI_SUM, world), MPI_ERR_COUNT);
  CHECK_CLASS(MPI_Allreduce(in, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, world), MPI_ERR_BUFFER);
  CHECK_CLASS(MPI_Allreduce(MPI_IN_PLACE, out, 1, MPI_INT, MPI_SUM, bridge), MPI_ERR_BUFFER);
  CHECK_CLASS(MPI_Scan(in, out, 1, MPI_INT, MPI_SUM, bridge), MPI_ERR_COMM);
  MPI_Type_free(&uncommitted);
  /* A rejected call does not match the valid one of a rank that is ahead. */
  CHECK_CLASS(MPI_Reduce(in, out, 1, MPI_BYTE, MPI_MAX, 0, world), MPI_ERR_OP);
  CHECK_CLASS(MPI_Reduce(in, out, 1, MPI_INT, MPI_MAX, 0, world), MPI_SUCCESS);
  /* Rank 3 is a leaf of the broadcast's tree. */
  CHECK_CLASS(MPI_Bcast(out, rank == 3 ? 1 : 2, MPI_INT, 0, world), rank == 3 ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm half, bridge;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 0, &bridge);
  check_completion_orders();
  check_freed_handles();
  check_identical_rounding();
  check_barrier(MPI_COMM_WORLD);
  check_barrier(bridge);
  for (int first_rank = 0; first_rank < RANK_COUNT; first_rank++)
    check_roots_in_sequence(bridge, first_rank);
  check_errors(bridge);
  MPI_Comm_free(&bridge);
  MPI_Comm_free(&half);
  MPI_Finalize();
}
