/* Rank 0 prints its arguments, the first line of its input, and whether a child would inherit the module. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
  int rank = 0;
  int size = 0;
  char line[80];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == 0) {
    printf("%d ranks, %s\n", size, getenv("LD_PRELOAD") != NULL ? getenv("LD_PRELOAD") : "nothing preloaded");
    for (int i = 1; i < argc; i++)
      printf("[%s]\n", argv[i]);
    if (fgets(line, sizeof line, stdin) != NULL)
      printf("read %.15s\n", line);
  }
  return MPI_Finalize();
}
