/* A recursive sort, each of whose temporaries has a stack of its own: sort ELEMENTS. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static void sort_keys(long* keys, size_t count) /* NOLINT(misc-no-recursion) */
{
  if (count < 2)
    return;
  size_t half = count / 2;
  sort_keys(keys, half);
  sort_keys(keys + half, count - half);
  long* low = memcpy(malloc(half * sizeof *low), keys, half * sizeof *low);
  for (size_t low_index = 0, high = half, out = 0; low_index < half; out++)
    keys[out] = high == count || low[low_index] <= keys[high] ? low[low_index++] : keys[high++];
  free(low);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  size_t count = strtoul(argv[2], NULL, 10);
  long* keys = malloc(count * sizeof *keys);
  for (size_t i = 0; i < count; i++)
    keys[i] = random();
  sort_keys(keys, count);
  free(keys);
  MPI_Finalize();
  return 0;
}
