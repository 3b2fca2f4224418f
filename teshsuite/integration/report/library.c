/* A library that leaks a communicator in each call, for the tests of a suite. */
#include <mpi.h>

void library_open(int times)
{
  MPI_Comm comm;
  for (int i = 0; i < times; i++)
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
}
