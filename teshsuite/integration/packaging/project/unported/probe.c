/* A configure probe, which never calls MPI_Finalize. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv)
{
  int size = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  printf("%d", size);
  return 0;
}
