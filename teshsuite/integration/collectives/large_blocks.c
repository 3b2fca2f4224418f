/* Gathers a block of more than INT_MAX bytes from the root itself, and a small one from the other rank. Few pages of
 * the input are ever written. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { LARGE_COUNT = (1 << 28) + 3, MARK_DISTANCE = 1 << 24 };

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int counts[] = {LARGE_COUNT, 1};
  double* input = calloc(counts[rank], sizeof *input);
  double* output = rank == 0 ? calloc(LARGE_COUNT + 1, sizeof *output) : NULL;
  for (int i = 0; i < counts[rank]; i += MARK_DISTANCE)
    input[i] = i + rank + 1;
  MPI_Gatherv(input, counts[rank], MPI_DOUBLE, output, counts, (int[]){0, LARGE_COUNT}, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    int mismatch_count = output[LARGE_COUNT] != 2;
    for (int i = 0; i < LARGE_COUNT; i += MARK_DISTANCE)
      mismatch_count += output[i] != i + 1;
    printf("mismatches: %d\n", mismatch_count);
  }
  free(input);
  free(output);
  MPI_Finalize();
}
