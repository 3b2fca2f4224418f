/* Defines an MPI call of its own on top of the PMPI one, as profilers do. */
#include <mpi.h>
#include <stdio.h>

int MPI_Info_create(MPI_Info* info)
{
  puts("through the layer");
  return PMPI_Info_create(info);
}
