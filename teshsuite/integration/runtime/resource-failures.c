/* Runs its argument as a shell command, then leaks an info object. Without one it leaks until memory runs out. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

static void leak_forever(void)
{
  unsigned long pages = 0;
  FILE* usage = fopen("/proc/self/statm", "r");
  if (fscanf(usage, "%lu", &pages) != 1)
    abort();
  fclose(usage);
  struct rlimit limit = {pages * 4096 + (64 << 20), RLIM_INFINITY};
  setrlimit(RLIMIT_AS, &limit);
  for (;;) {
    MPI_Group group;
    MPI_Comm_group(MPI_COMM_WORLD, &group);
  }
}

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Info info;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0 && argc > 1 && system(argv[1]) != 0)
    abort();
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Info_create(&info);
  if (argc == 1)
    leak_forever();
  MPI_Finalize();
  return 0;
}
