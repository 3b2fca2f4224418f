/* RANKS 2 */
/* SKIP shared-globals mmap */
/* Each rank runs a task on a malloc'ed stack (ucontext, as Boost.Coroutine2 and fibers do). Correct program. */
#include <mpi.h>
#include <stdlib.h>
#include <ucontext.h>
static ucontext_t caller_context, task;
static int rank;
static void run_transfer(void)
{
  int value = rank;
  MPI_Send(&value, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
}
static void run_task(void)
{
  void* stack = malloc(1 << 20);
  getcontext(&task);
  task.uc_stack = (stack_t){.ss_sp = stack, .ss_size = 1 << 20};
  task.uc_link = &caller_context;
  makecontext(&task, run_transfer, 0);
  swapcontext(&caller_context, &task);
  free(stack);
}
int main(int argc, char** argv)
{
  int value;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int step = 0; step < 3; step++) {
    if (rank == 0)
      run_task();
    MPI_Recv(&value, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1)
      run_task();
  }
  MPI_Finalize();
  return 0;
}
