/* A histogram of the last digits of squares. The bins are on rank 0, and all ranks add to them through a window. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { BINS = 10, SAMPLES = 25 };

static void print_bins(const int* bins)
{
  printf("last digits:");
  for (int digit = 0; digit < BINS; digit++)
    printf(" %d", bins[digit]);
  printf("\n");
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int counts[BINS] = {0};
  for (int n = rank * SAMPLES; n < (rank + 1) * SAMPLES; n++)
    counts[n * n % BINS]++;

  int* bins = NULL;
  MPI_Aint bytes = 0;
  if (rank == 0) {
    bytes = sizeof counts;
    MPI_Alloc_mem(bytes, MPI_INFO_NULL, &bins);
    memset(bins, 0, bytes);
  }
  MPI_Win window;
  MPI_Win_create(bins, bytes, sizeof *bins, MPI_INFO_NULL, MPI_COMM_WORLD, &window);

  MPI_Win_fence(0, window);
  MPI_Accumulate(counts, BINS, MPI_INT, 0, 0, BINS, MPI_INT, MPI_SUM, window);
  MPI_Win_fence(0, window);
  if (rank == 0)
    print_bins(bins);

  MPI_Finalize();
  return 0;
}
