/* Each temporary of the recursion has a stack of its own, and one of the last is leaked. */
/* RANKS 1 */
/* OPTIONS --cfg=smpi/leaks/heap:yes */
#include <mpi.h>
#include <stdlib.h>

static void* volatile latest;

/* NOLINTNEXTLINE(misc-no-recursion) */
static __attribute__((noinline)) void allocate_recursively(int first, int count)
{
  if (count > 1) {
    allocate_recursively(first, count / 2);
    allocate_recursively(first + count / 2, count / 2);
  }
  latest = malloc(8); /* EXPECT heap 1 0 */
  if (first != 50001)
    free(latest);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  allocate_recursively(0, 1 << 16);
  MPI_Finalize();
  return 0;
}
