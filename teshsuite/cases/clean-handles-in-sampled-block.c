/* Creating a datatype inside a sampled loop is legal, and SMPI aborts if the timer is stopped there. */
/* RANKS 4 */
/* OPTIONS --cfg=smpi/display-allocs:yes */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  int i = 0;
  SMPI_SAMPLE_LOCAL(i = 0, i < 4, i++, 2, 0.1)
  {
    MPI_Datatype pair;
    void* block = malloc(sizeof(int));
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_free(&pair);
    free(block);
  }

  MPI_Finalize();
  return 0;
}
