/* Each reduction combines the right inputs in rank order: blocking or not, in place or not, on intracommunicators and
 * intercommunicators, and with a non-commutative operator on a datatype with gaps and a negative lower bound. An
 * argument limits the calls to one name. */
/* RANKS 5 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                                               \
  ((condition) ? 0                                                                                                     \
               : (fprintf(stderr, "line %d, %s, count %d, operation %d: %s\n", __LINE__, names[test.call], test.count, \
                          (int)(test.operation - operations), #condition),                                             \
                  MPI_Abort(MPI_COMM_WORLD, 1)))
#define RUN(blocking, nonblocking, ...)                                                                                \
  (test.is_blocking ? blocking(__VA_ARGS__, test.comm) : nonblocking(__VA_ARGS__, test.comm, &request))

enum call { REDUCE, ALLREDUCE, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK, SCAN, EXSCAN };
static const char* const names[] = {"reduce", "allreduce", "reduce_scatter", "reduce_scatter_block", "scan", "exscan"};
enum { MAX_RANKS = 32, OPERATION_COUNT = 6, STRIDE = 4, MARGIN = 1 };

/* The function x -> factor * x + term. Composition is associative, but not commutative. */
struct affine {
  unsigned factor, term;
};

/* An element is `extent` unsigned ints, with its factor at `factor_index` and its term, if any, at `term_index`. */
static struct operation {
  int extent, factor_index, term_index, is_composition;
  MPI_Datatype type;
  MPI_Op op;
} operations[OPERATION_COUNT] = {{1, 0, 0, 0}, {2, 0, 1, 0},       {STRIDE, -1, 1, 0},
                                 {2, 0, 1, 1}, {STRIDE, -1, 1, 1}, {STRIDE, -1, 1, 0}};

static struct {
  enum call call;
  MPI_Comm comm;
  int rank, size, peer_count, is_inter, is_blocking, is_in_place, has_root, root, count;
  const struct operation* operation;
} test;

static struct affine combine_values(struct affine left, struct affine right)
{
  if (!test.operation->is_composition)
    return (struct affine){left.factor * right.factor, left.term * right.term};
  return (struct affine){left.factor * right.factor, left.factor * right.term + left.term};
}

static struct affine load_element(const unsigned* origin, int index)
{
  const unsigned* element = origin + (long)index * test.operation->extent;
  return (struct affine){element[test.operation->factor_index], element[test.operation->term_index]};
}

static void store_element(unsigned* origin, int index, struct affine value)
{
  origin[index * test.operation->extent + test.operation->term_index] = value.term;
  origin[index * test.operation->extent + test.operation->factor_index] = value.factor;
}

static void combine_arrays(void* in, void* inout, int* count, MPI_Datatype* type)
{
  CHECK(*type == test.operation->type);
  for (int i = 0; i < *count; i++)
    store_element(inout, i, combine_values(load_element(in, i), load_element(inout, i)));
}

static struct affine get_input(int rank, int index)
{
  return (struct affine){2U * (rank * 7 + index) + 3, 2U * (rank + index * 5) + 1};
}

static size_t get_buffer_size(int count)
{
  return ((size_t)count * STRIDE + MARGIN) * sizeof(unsigned);
}

static unsigned* create_buffer(int count)
{
  return (unsigned*)memset(malloc(get_buffer_size(count)), 0x55, get_buffer_size(count)) + MARGIN;
}

static void call_reduction(const void* sendbuf, void* recvbuf, const int* counts)
{
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Datatype type = test.operation->type;
  MPI_Op op = test.operation->op;
  int local_root = test.rank == test.root ? MPI_ROOT : MPI_PROC_NULL;
  int root = !test.is_inter || !test.has_root ? test.root : local_root;
  if (test.call == REDUCE)
    RUN(MPI_Reduce, MPI_Ireduce, sendbuf, recvbuf, test.count, type, op, root);
  else if (test.call == ALLREDUCE)
    RUN(MPI_Allreduce, MPI_Iallreduce, sendbuf, recvbuf, test.count, type, op);
  else if (test.call == REDUCE_SCATTER)
    RUN(MPI_Reduce_scatter, MPI_Ireduce_scatter, sendbuf, recvbuf, counts, type, op);
  else if (test.call == REDUCE_SCATTER_BLOCK)
    RUN(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, sendbuf, recvbuf, counts[0], type, op);
  else if (test.call == SCAN)
    RUN(MPI_Scan, MPI_Iscan, sendbuf, recvbuf, test.count, type, op);
  else
    RUN(MPI_Exscan, MPI_Iexscan, sendbuf, recvbuf, test.count, type, op);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void run_test(void)
{
  int counts[MAX_RANKS];
  int input_count = test.count, output_count = test.count, first = 0;
  if (test.call == REDUCE_SCATTER || test.call == REDUCE_SCATTER_BLOCK) {
    int block = test.count * (test.is_inter ? test.peer_count : 1);
    for (int i = 0; i < test.size; i++)
      counts[i] = block;
    if (test.call == REDUCE_SCATTER && test.size > 1) {
      counts[0] = 0;
      counts[test.size - 1] = 2 * block;
    }
    for (int i = 0; i < test.rank; i++)
      first += counts[i];
    input_count = block * test.size;
    output_count = counts[test.rank];
  }
  int is_root = test.has_root && test.rank == test.root;
  int has_input = !(test.call == REDUCE && test.is_inter && test.has_root);
  int has_output = test.call == REDUCE ? is_root : test.call != EXSCAN || test.rank > 0;
  int is_in_place = test.is_in_place && (test.call != REDUCE || is_root);
  int member_count = test.call == SCAN || test.call == EXSCAN ? test.rank + (test.call == SCAN) : test.peer_count;
  unsigned* input = create_buffer(input_count);
  unsigned* output = create_buffer(input_count);
  unsigned* expected = create_buffer(input_count);
  for (int i = 0; i < input_count; i++)
    store_element(is_in_place ? output : input, i, get_input(test.rank, i));
  memcpy(expected - MARGIN, output - MARGIN, get_buffer_size(input_count));
  for (int i = 0; has_output && i < output_count; i++) {
    struct affine result = get_input(0, first + i);
    for (int member = 1; member < member_count; member++)
      result = combine_values(result, get_input(member, first + i));
    store_element(expected, i, result);
  }
  void* send_data = has_input && input_count > 0 ? input : NULL;
  call_reduction(is_in_place ? MPI_IN_PLACE : send_data,
                 (is_in_place && input_count > 0) || (has_output && output_count > 0) ? output : NULL, counts);
  CHECK(memcmp(output - MARGIN, expected - MARGIN, get_buffer_size(input_count)) == 0);
  free(input - MARGIN);
  free(output - MARGIN);
  free(expected - MARGIN);
}

static void run_variants(void)
{
  static const int counts[] = {0, 1, 7, 1100};
  for (test.operation = operations; test.operation < operations + OPERATION_COUNT; test.operation++) {
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
      test.count = counts[i];
      test.is_in_place = !test.is_inter && (i + (test.operation - operations)) % 2 == 0;
      run_test();
    }
  }
}

static void run_calls(MPI_Comm comm, int has_root, int root, const char* only_name)
{
  test.comm = comm;
  test.has_root = has_root;
  test.root = root;
  MPI_Comm_rank(comm, &test.rank);
  MPI_Comm_size(comm, &test.size);
  MPI_Comm_test_inter(comm, &test.is_inter);
  (test.is_inter ? MPI_Comm_remote_size : MPI_Comm_size)(comm, &test.peer_count);
  for (test.call = REDUCE; test.call <= (test.is_inter ? REDUCE_SCATTER_BLOCK : EXSCAN); test.call++) {
    for (test.is_blocking = only_name != NULL; test.is_blocking <= 1; test.is_blocking++) {
      if (only_name == NULL || strncmp(only_name, names[test.call], strlen(only_name)) == 0)
        run_variants();
    }
  }
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Datatype dense, members, sparse;
  MPI_Type_contiguous(2, MPI_UNSIGNED, &dense);
  MPI_Type_create_indexed_block(2, 1, (int[]){-1, 1}, MPI_UNSIGNED, &members);
  MPI_Type_create_resized(members, -(MPI_Aint)sizeof(unsigned), STRIDE * sizeof(unsigned), &sparse);
  MPI_Type_free(&members);
  MPI_Type_commit(&dense);
  MPI_Type_commit(&sparse);
  MPI_Op composition, product;
  MPI_Op_create(combine_arrays, 0, &composition);
  MPI_Op_create(combine_arrays, 1, &product);
  for (int i = 0; i < OPERATION_COUNT; i++) {
    MPI_Datatype derived_type = operations[i].extent == STRIDE ? sparse : dense;
    MPI_Op user_op = operations[i].is_composition ? composition : product;
    operations[i].type = i == 0 ? MPI_UNSIGNED : derived_type;
    operations[i].op = i < 3 ? MPI_PROD : user_op;
  }
  run_calls(MPI_COMM_WORLD, 1, size - 2, argv[1]);
  if (argc == 1) {
    MPI_Comm half, bridge;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 0, &bridge);
    run_calls(MPI_COMM_SELF, 1, 0, NULL);
    run_calls(bridge, rank % 2 == 0, 0, NULL);
    run_calls(bridge, rank % 2 == 1, 1, NULL);
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&half);
  }
  MPI_Op_free(&composition);
  MPI_Op_free(&product);
  MPI_Type_free(&dense);
  MPI_Type_free(&sparse);
  MPI_Finalize();
}
