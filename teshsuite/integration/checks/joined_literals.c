/* Correct code: macros concatenate literals with null characters, so no single literal has the size. */
#include <mpi.h>

#define FIRST "one"
#define SEPARATOR "\0"

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Bcast(FIRST SEPARATOR "two", 8, MPI_CHAR, 0, MPI_COMM_SELF);
  return MPI_Finalize();
}
