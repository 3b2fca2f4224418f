/* A buffer grown in place by realloc is sent at its new size; SimGrid's own accounting keeps the old size and aborts.
 */
/* RANKS 4 */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  char* bytes = calloc(8, 1);
  bytes = realloc(bytes, 16);
  MPI_Bcast(bytes, 16, MPI_BYTE, 0, MPI_COMM_WORLD);
  free(bytes);

  MPI_Finalize();
  return 0;
}
