/* A library that creates handles for its caller. When optimised, both functions end in a tail call. */
#include <mpi.h>

int library_create(MPI_Info* info);
int library_free(MPI_Info* info);

int library_create(MPI_Info* info)
{
  return MPI_Info_create(info);
}

int library_free(MPI_Info* info)
{
  return MPI_Info_free(info);
}
