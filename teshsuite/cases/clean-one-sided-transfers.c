/* Correct code: one-sided transfers with derived datatypes, on each flavor of window, and in static memory. */
/* RANKS 4 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                                               \
  ((condition) ? 0 : (fprintf(stderr, "line %d: %s is false\n", __LINE__, #condition), MPI_Abort(MPI_COMM_WORLD, 1)))

enum { RANK_COUNT = 4, LARGE_COUNT = 5000 };

static int rank, next, previous;
static int matrix[4][4];

static MPI_Datatype create_column_type(void)
{
  MPI_Datatype vector, column;
  MPI_Type_vector(4, 1, 4, MPI_INT, &vector);
  MPI_Type_create_resized(vector, 0, sizeof(int), &column);
  MPI_Type_free(&vector);
  MPI_Type_commit(&column);
  return column;
}

static void check_static_matrix(void)
{
  static int source[4][4], copy[4][4];
  MPI_Datatype column = create_column_type();
  MPI_Win window;
  for (int i = 0; i < 16; i++)
    source[i / 4][i % 4] = 100 * rank + i;
  MPI_Win_create(matrix, sizeof matrix, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
  MPI_Put(source, 16, MPI_INT, next, 0, 4, column, window);
  MPI_Put(source, 16, MPI_INT, MPI_PROC_NULL, 99, 4, column, window);
  MPI_Win_fence(0, window);
  for (int i = 0; i < 16; i++)
    CHECK(matrix[i % 4][i / 4] == 100 * previous + i);
  MPI_Get(copy, 4, column, next, 0, 16, MPI_INT, window);
  MPI_Win_fence(0, window);
  CHECK(memcmp(copy, source, sizeof copy) == 0);

  /* The origin fills only a part of the target buffer. */
  MPI_Accumulate(source[1], 3, MPI_INT, rank, 1, 1, column, MPI_SUM, window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  for (int row = 0; row < 4; row++)
    CHECK(matrix[row][1] == 100 * previous + 4 + row + (row < 3 ? source[1][row] : 0));
  MPI_Win_free(&window);
  MPI_Type_free(&column);
}

static void check_accumulates(void)
{
  struct pair {
    double value;
    int index;
  } *pairs, *own = malloc(LARGE_COUNT * sizeof *own), *fetched = malloc(LARGE_COUNT * sizeof *fetched);
  MPI_Win window;
  MPI_Win_allocate(LARGE_COUNT * sizeof *pairs, sizeof *pairs, MPI_INFO_NULL, MPI_COMM_WORLD, &pairs, &window);
  for (int i = 0; i < LARGE_COUNT; i++) {
    pairs[i] = (struct pair){-1, -1};
    own[i] = (struct pair){(i + rank) % RANK_COUNT, rank};
  }
  MPI_Win_fence(0, window);
  MPI_Accumulate(own, LARGE_COUNT, MPI_DOUBLE_INT, 0, 0, LARGE_COUNT, MPI_DOUBLE_INT, MPI_MAXLOC, window);
  MPI_Win_fence(0, window);
  MPI_Get_accumulate(NULL, 0, MPI_DATATYPE_NULL, fetched, LARGE_COUNT, MPI_DOUBLE_INT, 0, 0, LARGE_COUNT,
                     MPI_DOUBLE_INT, MPI_NO_OP, window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  for (int i = 0; i < LARGE_COUNT; i++)
    CHECK(fetched[i].value == RANK_COUNT - 1 && fetched[i].index == RANK_COUNT - 1 - i % RANK_COUNT);
  MPI_Win_free(&window);
  free(own);
  free(fetched);
}

static void check_requests_and_order(void)
{
  long* cell;
  const long values[] = {3, 5, 7, 2, 105};
  long fetched[3], swapped;
  MPI_Request requests[5];
  MPI_Win window;
  MPI_Win_allocate(2 * sizeof *cell, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &cell, &window);
  MPI_Win_lock_all(0, window);
  const int targets[] = {rank, next, MPI_PROC_NULL};
  for (int i = 0; i < 3; i++) {
    int target = targets[i];
    fetched[0] = fetched[1] = fetched[2] = swapped = -1;
    MPI_Rput(&values[0], 1, MPI_LONG, target, 0, 1, MPI_LONG, window, &requests[0]);
    MPI_Win_flush_all(window);
    MPI_Raccumulate(&values[1], 1, MPI_LONG, target, 0, 1, MPI_LONG, MPI_PROD, window, &requests[1]);
    MPI_Rget_accumulate(&values[2], 1, MPI_LONG, &fetched[0], 1, MPI_LONG, target, 0, 1, MPI_LONG, MPI_PROD, window,
                        &requests[2]);
    MPI_Win_flush_all(window);
    MPI_Compare_and_swap(&values[0], &values[1], &swapped, MPI_LONG, target, 0, window);
    MPI_Compare_and_swap(&values[3], &values[4], &fetched[1], MPI_LONG, target, 0, window);
    MPI_Win_flush_all(window);
    MPI_Rget(&fetched[2], 1, MPI_LONG, target, 0, 1, MPI_LONG, window, &requests[3]);
    MPI_Rget(NULL, 0, MPI_LONG, target, 0, 0, MPI_LONG, window, &requests[4]);
    for (int j = 0; j < 5; j++)
      CHECK(requests[j] != MPI_REQUEST_NULL);
    MPI_Waitall(5, requests, MPI_STATUSES_IGNORE);
    if (target == MPI_PROC_NULL)
      CHECK(fetched[0] == -1 && swapped == -1 && fetched[1] == -1 && fetched[2] == -1);
    else
      CHECK(fetched[0] == 15 && swapped == 105 && fetched[1] == 105 && fetched[2] == 2);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

/* The end of the epoch completes the transfer, so the first test succeeds. */
static void check_request_after_unlock(void)
{
  enum { BYTE_COUNT = 1 << 22 };
  char *memory, *copy = malloc(BYTE_COUNT);
  int is_complete;
  MPI_Request request;
  MPI_Win window;
  MPI_Win_allocate(BYTE_COUNT, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
  MPI_Win_lock(MPI_LOCK_SHARED, next, 0, window);
  MPI_Rget(copy, BYTE_COUNT, MPI_BYTE, next, 0, BYTE_COUNT, MPI_BYTE, window, &request);
  MPI_Win_unlock(next, window);
  MPI_Test(&request, &is_complete, MPI_STATUS_IGNORE);
  CHECK(is_complete);
  MPI_Win_free(&window);
  free(copy);
}

/* The module completes the pending transfers to a target after 1,024. Their requests must remain valid. */
static void check_many_requests(void)
{
  enum { REQUEST_COUNT = 1030 };
  static int copies[REQUEST_COUNT];
  static MPI_Request requests[REQUEST_COUNT];
  int* cell;
  MPI_Win window;
  MPI_Win_allocate(sizeof *cell, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &cell, &window);
  *cell = rank;
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) {
    MPI_Win_lock(MPI_LOCK_SHARED, next, 0, window);
    for (int i = 0; i < REQUEST_COUNT; i++)
      MPI_Rget(&copies[i], 1, MPI_INT, next, 0, 1, MPI_INT, window, &requests[i]);
    MPI_Waitall(REQUEST_COUNT, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < REQUEST_COUNT; i++)
      CHECK(copies[i] == next && requests[i] == MPI_REQUEST_NULL);
    MPI_Win_unlock(next, window);
  }
  MPI_Win_free(&window);
}

/* One datatype addresses a static, a heap and a stack region of the target. */
static void check_dynamic_window(void)
{
  static int static_cell;
  int stack_cell = 0, *heap_cell = calloc(1, sizeof *heap_cell);
  int* cells[] = {&static_cell, heap_cell, &stack_cell};
  MPI_Aint addresses[3], target_addresses[3];
  MPI_Win window;
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  for (int i = 0; i < 3; i++) {
    MPI_Win_attach(window, cells[i], sizeof(int));
    MPI_Get_address(cells[i], &addresses[i]);
  }
  MPI_Win_attach(window, addresses, 0);
  MPI_Sendrecv(addresses, 3, MPI_AINT, previous, 0, target_addresses, 3, MPI_AINT, next, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  MPI_Datatype scattered;
  MPI_Type_create_hindexed_block(3, 1, target_addresses, MPI_INT, &scattered);
  MPI_Type_commit(&scattered);
  int values[] = {rank + 10, rank + 20, rank + 30}, fetched[3];
  MPI_Win_fence(0, window);
  MPI_Put(values, 3, MPI_INT, next, 0, 1, scattered, window);
  MPI_Win_fence(0, window);
  MPI_Get_accumulate(values, 3, MPI_INT, fetched, 3, MPI_INT, next, 0, 1, scattered, MPI_SUM, window);
  MPI_Win_fence(0, window);
  CHECK(memcmp(values, fetched, sizeof values) == 0);
  for (int i = 0; i < 3; i++)
    CHECK(*cells[i] == 2 * (previous + 10 * (i + 1)));
  MPI_Win_detach(window, addresses);
  MPI_Win_detach(window, heap_cell);
  free(heap_cell);
  MPI_Get(fetched, 1, MPI_INT, next, target_addresses[0], 1, MPI_INT, window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  CHECK(fetched[0] == 2 * values[0]);
  MPI_Type_free(&scattered);
  MPI_Win_free(&window);
}

/* Rank r has r ints. */
static void check_shared_window(const char* is_noncontiguous)
{
  int *own, *base, unit, flag, *flavor;
  MPI_Aint size;
  MPI_Info info;
  MPI_Win window;
  MPI_Info_create(&info);
  MPI_Info_set(info, "alloc_shared_noncontig", is_noncontiguous);
  MPI_Win_allocate_shared(rank * sizeof(int), 1 + rank, info, MPI_COMM_WORLD, &own, &window);
  MPI_Info_free(&info);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
  for (int i = 0; i < rank; i++)
    own[i] = 10 * rank + i;
  MPI_Win_sync(window);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_sync(window);
  int* first;
  MPI_Win_shared_query(window, MPI_PROC_NULL, &size, &unit, &first);
  CHECK(size == sizeof(int) && unit == 2 && *first == 10);
  for (int member = 1; member < RANK_COUNT; member++) {
    MPI_Win_shared_query(window, member, &size, &unit, &base);
    CHECK(size == member * (MPI_Aint)sizeof(int) && unit == 1 + member && base[member - 1] == 11 * member - 1);
    CHECK(strcmp(is_noncontiguous, "true") == 0 || base == first + member * (member - 1) / 2);
  }
  MPI_Win_unlock_all(window);
  MPI_Win_get_attr(window, MPI_WIN_BASE, &base, &flag);
  CHECK(flag && base == own);
  MPI_Win_get_attr(window, MPI_WIN_CREATE_FLAVOR, &flavor, &flag);
  CHECK(flag && *flavor == MPI_WIN_FLAVOR_SHARED);
  char hint[16];
  MPI_Win_get_info(window, &info);
  MPI_Info_get(info, "alloc_shared_noncontig", sizeof hint - 1, hint, &flag);
  CHECK(flag && strcmp(hint, is_noncontiguous) == 0);
  MPI_Info_free(&info);
  MPI_Win_free(&window);
}

static int count_deletion(MPI_Win window, int keyval, void* counter, void* state)
{
  MPI_Aint* size;
  int flag;
  MPI_Win_get_attr(window, MPI_WIN_SIZE, &size, &flag);
  *(int*)counter += flag && *size == sizeof matrix;
  return MPI_SUCCESS;
}

/* The window outlives its communicator, whose ranks are reversed. */
static void check_group_and_attributes(void)
{
  int keyval, deletion_count = 0, group_rank;
  MPI_Comm reversed;
  MPI_Group group;
  MPI_Win window;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  MPI_Win_create(matrix, sizeof matrix, 1, MPI_INFO_NULL, reversed, &window);
  MPI_Comm_free(&reversed);
  MPI_Win_get_group(window, &group);
  MPI_Group_rank(group, &group_rank);
  CHECK(group_rank == RANK_COUNT - 1 - rank);
  MPI_Win_post(group, 0, window);
  MPI_Win_start(group, 0, window);
  MPI_Group_free(&group);
  MPI_Put(&rank, 1, MPI_INT, rank, 0, 1, MPI_INT, window);
  MPI_Win_complete(window);
  MPI_Win_wait(window);
  CHECK(matrix[0][0] == group_rank);
  MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, count_deletion, &keyval, NULL);
  MPI_Win_set_attr(window, keyval, &deletion_count);
  MPI_Win_free(&window);
  CHECK(deletion_count == 1 && window == MPI_WIN_NULL);
  MPI_Win_free_keyval(&keyval);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  next = (rank + 1) % RANK_COUNT;
  previous = (rank + RANK_COUNT - 1) % RANK_COUNT;
  check_static_matrix();
  check_accumulates();
  check_requests_and_order();
  check_request_after_unlock();
  check_many_requests();
  check_dynamic_window();
  check_shared_window("false");
  check_shared_window("true");
  check_group_and_attributes();
  MPI_Finalize();
  return 0;
}
