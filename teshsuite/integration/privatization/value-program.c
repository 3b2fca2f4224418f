/* Each rank stores a value with set_value and reads it back with get_value after a barrier. With PLUGIN, it calls
 * get_value in the plugin of that name; with SETTER_PLUGIN, it calls set_value in one that it opens with RTLD_GLOBAL.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

void set_value(int value);
int get_value(void);

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#ifdef SETTER_PLUGIN
  dlopen(SETTER_PLUGIN, RTLD_NOW | RTLD_GLOBAL);
  void (*set_value)(int) = dlsym(RTLD_DEFAULT, "set_value");
#endif
  set_value(rank % 100 + 1);
#ifdef PLUGIN
  int (*get_value)(void) = dlsym(dlopen(PLUGIN, RTLD_LAZY), "get_value");
#endif
  MPI_Barrier(MPI_COMM_WORLD);
  int correct_count = get_value() == rank % 100 + 1;
  MPI_Allreduce(MPI_IN_PLACE, &correct_count, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%d correct\n", correct_count);
  return MPI_Finalize();
}
