/* The bounds, sizes and contents that the standard defines for datatypes at the limits of their arguments. */
/* RANKS 2 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <assert.h>
#include <limits.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static int rank;

/* Frees `type`. */
static void expect_bounds(MPI_Datatype type, MPI_Aint lower_bound, MPI_Aint extent, MPI_Aint true_extent)
{
  MPI_Aint actual[4];
  MPI_Type_get_extent(type, &actual[0], &actual[1]);
  MPI_Type_get_true_extent(type, &actual[2], &actual[3]);
  assert(actual[0] == lower_bound && actual[1] == extent && actual[3] == true_extent);
  MPI_Type_free(&type);
}

static void test_markers(void)
{
  MPI_Datatype marked, type;
  MPI_Type_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){-3, 0, 6}, (MPI_Datatype[]){MPI_LB, MPI_INT, MPI_UB}, &marked);
  MPI_Type_contiguous(2, marked, &type);
  expect_bounds(type, -3, 18, 13);
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 100}, (MPI_Datatype[]){marked, MPI_DOUBLE}, &type);
  expect_bounds(type, -3, 9, 108);
  expect_bounds(marked, -3, 9, 4);
  MPI_Type_create_resized(MPI_INT, 0, -4, &marked);
  MPI_Type_contiguous(3, marked, &type);
  expect_bounds(type, -8, 4, 12);
  MPI_Type_free(&marked);
}

static void test_large_counts(void)
{
  MPI_Datatype type;
  MPI_Status status;
  MPI_Count large = 0;
  int count = 0;
  MPI_Type_vector(INT_MAX, 3, 5, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPI_Type_size(type, &count);
  MPI_Type_size_x(type, &large);
  assert(count == MPI_UNDEFINED && large == 12LL * INT_MAX);
  MPI_Pack_size(1, type, MPI_COMM_WORLD, &count);
  assert(count == MPI_UNDEFINED);
  MPI_Status_set_elements_x(&status, type, 6LL * INT_MAX);
  MPI_Get_count(&status, type, &count);
  MPI_Get_elements_x(&status, type, &large);
  assert(count == 2 && large == 6LL * INT_MAX);
  MPI_Get_elements(&status, type, &count);
  assert(count == MPI_UNDEFINED);
  expect_bounds(type, 0, 20LL * INT_MAX - 8, 20LL * INT_MAX - 8);
}

/* Each level adds one int, after a gap. */
static void test_deep_nesting(void)
{
  enum { DEPTH = 100000 };
  MPI_Datatype type;
  MPI_Type_dup(MPI_INT, &type);
  for (int level = 1; level < DEPTH; level++) {
    MPI_Datatype members[] = {type, MPI_INT};
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, sizeof(int) * 2 * level}, members, &type);
    MPI_Type_free(&members[0]);
  }
  MPI_Type_commit(&type);
  int* values = malloc(sizeof *values * 2 * DEPTH);
  for (int i = 0; i < 2 * DEPTH; i++)
    values[i] = rank == 0 ? i : -1;
  MPI_Bcast(values, 1, type, 0, MPI_COMM_WORLD);
  for (int i = 0; i < 2 * DEPTH; i++)
    assert(values[i] == (rank == 0 || i % 2 == 0 ? i : -1));
  free(values);
  MPI_Type_free(&type);
}

static void test_partial_elements(void)
{
  static struct {
    double value;
    int index;
    int padding;
  } pairs[2] = {{1, 2, 3}, {4, 5, 6}};
  MPI_Datatype prefix;
  MPI_Status status;
  int count = 0;
  MPI_Type_create_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){0, 8, 16}, (MPI_Datatype[]){MPI_DOUBLE, MPI_INT, MPI_DOUBLE},
                         &prefix);
  MPI_Type_commit(&prefix);
  if (rank == 0) {
    MPI_Send(pairs, 1, prefix, 1, 0, MPI_COMM_WORLD);
  } else {
    memset(pairs, 0, sizeof pairs);
    MPI_Recv(pairs, 2, MPI_DOUBLE_INT, 0, 0, MPI_COMM_WORLD, &status);
    assert(pairs[0].index == 2 && pairs[0].padding == 0 && pairs[1].value == 4 && pairs[1].index == 0);
    MPI_Get_count(&status, MPI_DOUBLE_INT, &count);
    assert(count == MPI_UNDEFINED);
    MPI_Get_elements(&status, MPI_DOUBLE_INT, &count);
    assert(count == 3);
  }
  MPI_Type_free(&prefix);
}

static void test_matching_signatures(void)
{
  const int sent[2] = {7, 8};
  const MPI_Datatype types[][2] = {{MPI_2INT, MPI_INT}, {MPI_2INTEGER, MPI_INTEGER}, {MPI_2INT, MPI_INTEGER}};
  for (int i = 0; i < 3; i++) {
    int received[2] = {0, 0};
    MPI_Sendrecv(sent, 1, types[i][0], 1 - rank, 0, received, 2, types[i][1], 1 - rank, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    assert(received[0] == 7 && received[1] == 8);
  }
}

static void test_absolute_addresses(void)
{
  static int number;
  double real = rank;
  MPI_Aint bottom, addresses[2];
  MPI_Datatype type;
  number = 10 + rank;
  MPI_Get_address(MPI_BOTTOM, &bottom);
  MPI_Get_address(&number, &addresses[0]);
  MPI_Address(&real, &addresses[1]);
  assert(bottom == 0 && MPI_Aint_add(addresses[0], MPI_Aint_diff(addresses[1], addresses[0])) == addresses[1]);
  MPI_Type_create_struct(2, (int[]){1, 1}, addresses, (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, &type);
  MPI_Type_commit(&type);
  MPI_Sendrecv_replace(MPI_BOTTOM, 1, type, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  assert(number == 11 - rank && real == 1 - rank);
  MPI_Type_free(&type);
}

/* The message starts within the private part of a block whose other pages all ranks share. */
static void test_shared_malloc(void)
{
  enum { SIZE = 4 << 20, START = 100, LENGTH = 40000 };
  int* values = SMPI_PARTIAL_SHARED_MALLOC(SIZE, ((size_t[]){SIZE / 2, SIZE}), 1);
  for (int stride = 1; stride <= 2; stride++) {
    MPI_Datatype type;
    MPI_Type_vector(LENGTH, 1, stride, MPI_INT, &type);
    MPI_Type_commit(&type);
    for (int i = 0; i < stride * LENGTH; i++)
      values[START + i] = rank == 0 ? i : -1;
    if (rank == 0)
      MPI_Send(values + START, 1, type, 1, 0, MPI_COMM_WORLD);
    else
      MPI_Recv(values + START, 1, type, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < stride * LENGTH; i++)
      assert(values[START + i] == (rank == 0 || i % stride == 0 ? i : -1));
    MPI_Type_free(&type);
  }
  SMPI_SHARED_FREE(values);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  test_markers();
  test_large_counts();
  test_deep_nesting();
  test_partial_elements();
  test_matching_signatures();
  test_absolute_addresses();
  test_shared_malloc();
  MPI_Finalize();
  return 0;
}
