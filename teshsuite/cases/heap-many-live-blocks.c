/* The table of blocks grows many times, and growing it allocates too. */
/* RANKS 4 */
/* OPTIONS --cfg=smpi/display-allocs:yes */
#include <mpi.h>
#include <stdlib.h>

enum { BLOCKS = 20000 };

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  void** blocks = calloc(BLOCKS, sizeof *blocks);
  for (int i = 0; i < BLOCKS; i++)
    blocks[i] = malloc(8); /* EXPECT heap 12 0-3 */
  MPI_Barrier(MPI_COMM_WORLD);
  for (int i = 3; i < BLOCKS; i++)
    free(blocks[i]);
  free(blocks);
  return MPI_Finalize();
}
