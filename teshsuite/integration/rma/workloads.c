/* One-sided workloads that SMPI itself runs correctly. The first argument selects one, and the second is its count. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { CELL_COUNT = 40000 };

static int rank, size, next;
static int origin[CELL_COUNT], result[CELL_COUNT];

static void print_clock(const char* step)
{
  printf("%s: rank %d at %.9f\n", step, rank, MPI_Wtime());
}

static void run_transfers(MPI_Win window, int target, int count)
{
  MPI_Put(origin, count, MPI_INT, target, 0, count, MPI_INT, window);
  MPI_Get(result, count, MPI_INT, target, count, count, MPI_INT, window);
  MPI_Accumulate(origin, count, MPI_INT, target, 2L * count, count, MPI_INT, MPI_SUM, window);
  MPI_Put(origin, 1, MPI_INT, target, 3L * count, 1, MPI_INT, window);
}

static void run_active_target_epochs(MPI_Win window, int count)
{
  int previous = (rank + size - 1) % size;
  MPI_Group all, targets, origins;
  MPI_Win_get_group(window, &all);
  MPI_Group_incl(all, 1, &next, &targets);
  MPI_Group_incl(all, 1, &previous, &origins);
  MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
  run_transfers(window, next, count);
  MPI_Win_fence(0, window);
  run_transfers(window, rank, count);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  print_clock("fence");
  MPI_Win_post(origins, 0, window);
  MPI_Win_start(targets, 0, window);
  run_transfers(window, next, count);
  MPI_Win_complete(window);
  MPI_Win_wait(window);
  print_clock("start");
  MPI_Group_free(&origins);
  MPI_Group_free(&targets);
  MPI_Group_free(&all);
  MPI_Barrier(MPI_COMM_WORLD);
}

static void run_passive_target_epochs(MPI_Win window, int count)
{
  MPI_Request request;
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
  run_transfers(window, 0, count);
  MPI_Win_unlock(0, window);
  print_clock("exclusive lock");
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_lock_all(0, window);
  MPI_Put(origin, count, MPI_INT, next, 0, count, MPI_INT, window);
  MPI_Win_flush_local(next, window);
  MPI_Barrier(MPI_COMM_WORLD);
  print_clock("barrier");
  MPI_Win_flush_all(window);
  MPI_Rget(result, count, MPI_INT, next, 0, count, MPI_INT, window, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  for (int i = 0; i < 80; i++) {
    MPI_Fetch_and_op(origin, result, MPI_INT, 0, 3 * count + 1, MPI_SUM, window);
    MPI_Win_flush(0, window);
  }
  MPI_Compare_and_swap(origin, origin + 1, result, MPI_INT, next, 3 * count + 2, window);
  MPI_Win_unlock_all(window);
  print_clock("shared lock");
  MPI_Barrier(MPI_COMM_WORLD);
}

/* In one epoch, two transfers complete locally `count` times. */
static void repeat_transfers(MPI_Win window, int count)
{
  MPI_Win_lock_all(0, window);
  for (int i = 0; rank == 0 && i < count; i++) {
    MPI_Get(result, 1, MPI_INT, 1, 0, 1, MPI_INT, window);
    MPI_Fetch_and_op(origin, result + 1, MPI_INT, 2, 0, MPI_SUM, window);
    MPI_Win_flush_local_all(window);
  }
  MPI_Win_unlock_all(window);
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  if (rank == 0)
    printf("peak memory: %ld KiB\n", usage.ru_maxrss);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  next = (rank + 1) % size;
  int count = atoi(argv[2]), *cells;
  MPI_Win window;
  MPI_Win_allocate_shared(sizeof *cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &window);
  MPI_Win_free(&window);
  MPI_Win_allocate(4 * sizeof origin, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &window);
  memset(cells, 0, 4 * sizeof origin);
  print_clock("creation");
  MPI_Barrier(MPI_COMM_WORLD);
  if (strcmp(argv[1], "repeat") == 0) {
    repeat_transfers(window, count);
  } else {
    run_active_target_epochs(window, count);
    run_passive_target_epochs(window, count);
  }
  MPI_Win_free(&window);
  print_clock("end");
  MPI_Finalize();
  return 0;
}
