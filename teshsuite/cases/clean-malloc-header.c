/* Correct code: the program includes <malloc.h>, which declares malloc, calloc, realloc and free. */
/* RANKS 2 */
/* CONFIGURATIONS wrapper-plain wrapper-optimised */
#include <malloc.h>
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  free(malloc(16));
  MPI_Finalize();
  return 0;
}
