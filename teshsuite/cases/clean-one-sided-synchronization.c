/* Correct code: mixed epochs, contended locks, atomic operations, and loops that poll a window. */
/* RANKS 4 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHECK(condition)                                                                                               \
  ((condition) ? 0 : (fprintf(stderr, "line %d: %s is false\n", __LINE__, #condition), MPI_Abort(MPI_COMM_WORLD, 1)))

enum { RANK_COUNT = 4, CELL_COUNT = 2 };

static int rank;
static volatile int cells[CELL_COUNT];
static MPI_Win window;
static const int one = 1;

static void reset_cells(void)
{
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
  cells[0] = cells[1] = 0;
  MPI_Win_unlock(rank, window);
  MPI_Barrier(MPI_COMM_WORLD);
}

static int fetch_cell(int target, int index)
{
  int value;
  MPI_Fetch_and_op(NULL, &value, MPI_INT, target, index, MPI_NO_OP, window);
  MPI_Win_flush(target, window);
  return value;
}

static void increment_cell(int target, int index)
{
  MPI_Accumulate(&one, 1, MPI_INT, target, index, 1, MPI_INT, MPI_SUM, window);
  MPI_Win_flush(target, window);
}

/* Each number of fences precedes an epoch of MPI_Win_start. The post of another window must not open that epoch. */
static void check_active_target(void)
{
  MPI_Group all;
  MPI_Win other;
  MPI_Win_get_group(window, &all);
  MPI_Win_create(NULL, 0, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &other);
  for (int step = 0; step < 3; step++) {
    MPI_Win_fence(0, window);
    MPI_Win_post(all, 0, other);
    usleep(1000 * rank);
    cells[0] = step;
    MPI_Win_post(all, 0, window);
    MPI_Win_start(all, 0, window);
    for (int target = 0; target < RANK_COUNT; target++)
      MPI_Accumulate(&one, 1, MPI_INT, target, 0, 1, MPI_INT, MPI_SUM, window);
    usleep(1000 * rank);
    MPI_Win_complete(window);
    for (int is_complete = 0; !is_complete;)
      MPI_Win_test(window, &is_complete);
    CHECK(cells[0] == step + RANK_COUNT);
    MPI_Win_start(all, 0, other);
    MPI_Win_complete(other);
    MPI_Win_wait(other);
  }
  MPI_Win_free(&other);
  MPI_Group_free(&all);
}

/* Two writers keep the cells equal. The readers overlap each other, and poll until the writers are done. */
static void check_lock_exclusion(void)
{
  enum { WRITE_COUNT = 10 };
  for (int step = 0; rank < 2 && step < WRITE_COUNT; step++) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    int value = fetch_cell(0, 0) + 1;
    for (int index = 0; index < CELL_COUNT; index++) {
      usleep(100);
      MPI_Put(&value, 1, MPI_INT, 0, index, 1, MPI_INT, window);
    }
    MPI_Win_unlock(0, window);
    usleep(300 * (1 + rank));
  }
  for (int value = 0; rank >= 2 && value < 2 * WRITE_COUNT;) {
    if (rank == 2)
      MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    else
      MPI_Win_lock_all(0, window);
    value = fetch_cell(0, 0);
    usleep(1700 * rank);
    CHECK(fetch_cell(0, 1) == value);
    if (rank == 2)
      MPI_Win_unlock(0, window);
    else
      MPI_Win_unlock_all(window);
  }
}

/* Rank 1 holds a shared lock until rank 3 has had one, although rank 2 has requested an exclusive lock before that. */
static void check_shared_lock_passes_queue(void)
{
  if (rank == 1)
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
  MPI_Barrier(MPI_COMM_WORLD);
  usleep(1000 * rank);
  if (rank == 1) {
    while (fetch_cell(0, 0) == 0)
      usleep(100);
  } else if (rank == 2) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    CHECK(fetch_cell(0, 0) == 1);
  } else if (rank == 3) {
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    increment_cell(0, 0);
  }
  if (rank != 0)
    MPI_Win_unlock(0, window);
}

/* Cell 0 is a ticket counter, and cell 1 a spin lock. The target is blocked in a collective for most of the time. */
static void check_atomic_operations(void)
{
  enum { TICKET_COUNT = 100 };
  const int zero = 0;
  int ticket_sum = 0, old;
  MPI_Win_lock_all(0, window);
  for (int i = 0; rank != 0 && i < TICKET_COUNT; i++) {
    MPI_Fetch_and_op(&one, &old, MPI_INT, 0, 0, MPI_SUM, window);
    MPI_Win_flush_local(0, window);
    ticket_sum += old;
  }
  MPI_Allreduce(MPI_IN_PLACE, &ticket_sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  CHECK(ticket_sum == 3 * TICKET_COUNT * (3 * TICKET_COUNT - 1) / 2);
  for (int i = 0; i < 5; i++) {
    do {
      MPI_Compare_and_swap(&one, &zero, &old, MPI_INT, 0, 1, window);
      MPI_Win_flush(0, window);
    } while (old != 0);
    int value = fetch_cell(1, 0) + 1;
    MPI_Put(&value, 1, MPI_INT, 1, 0, 1, MPI_INT, window);
    MPI_Win_flush(1, window);
    MPI_Fetch_and_op(&zero, &old, MPI_INT, 0, 1, MPI_REPLACE, window);
    MPI_Win_flush(0, window);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  CHECK(fetch_cell(1, 0) == 5 * RANK_COUNT);
  MPI_Win_unlock_all(window);
}

enum poll_method { POLL_SYNC, POLL_FLUSH, POLL_FETCH, POLL_REQUEST, POLL_LOCK, POLL_METHOD_COUNT };

static int poll_own_cell(enum poll_method method)
{
  int value;
  MPI_Request request;
  switch (method) {
    case POLL_SYNC:
      MPI_Win_sync(window);
      return cells[0];
    case POLL_FLUSH:
      MPI_Win_flush_all(window);
      return cells[0];
    case POLL_FETCH:
      return fetch_cell(rank, 0);
    case POLL_REQUEST:
      MPI_Rget_accumulate(NULL, 0, MPI_INT, &value, 1, MPI_INT, rank, 0, 1, MPI_INT, MPI_NO_OP, window, &request);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
      return value;
    default:
      MPI_Win_unlock_all(window);
      MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
      value = cells[0];
      MPI_Win_unlock(rank, window);
      MPI_Win_lock_all(0, window);
      return value;
  }
}

/* Rank 0 sleeps, and then passes a token down the ranks, which all poll for it. */
static void check_polling(enum poll_method method)
{
  if (rank == 0)
    usleep(100000);
  MPI_Win_lock_all(0, window);
  while (rank != 0 && poll_own_cell(method) == 0) {
  }
  if (rank + 1 < RANK_COUNT)
    increment_cell(rank + 1, 0);
  MPI_Win_unlock_all(window);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_create((int*)cells, sizeof cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  check_active_target();
  reset_cells();
  check_lock_exclusion();
  reset_cells();
  check_shared_lock_passes_queue();
  reset_cells();
  check_atomic_operations();
  for (int method = 0; method < POLL_METHOD_COUNT; method++) {
    reset_cells();
    check_polling(method);
  }
  MPI_Win_free(&window);
  MPI_Finalize();
  return 0;
}
