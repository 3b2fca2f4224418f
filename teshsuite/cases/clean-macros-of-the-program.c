/* Correct code: mpi.h compiles as ISO C, and leaves the program's macros and identifiers as they are. */
/* RANKS 1 */
/* FLAGS -std=c99 -pedantic -Wall -Werror */
/* CONFIGURATIONS wrapper-plain */
#define SEED 42
#include <mpi.h>

struct allocator {
  void (*free)(void* block, int size);
  int getpid;
};

static int released_size;

static void release_block(void* block, int size)
{
  released_size = block == NULL ? size : 0;
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  struct allocator allocator = {release_block, 0};
  allocator.free(NULL, SEED);
  int complex_size = 0;
  MPI_Type_size(MPI_CXX_DOUBLE_COMPLEX, &complex_size);
  MPI_Finalize();
  return released_size != 42 || complex_size != 2 * sizeof(double);
}
