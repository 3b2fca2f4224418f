/* A library that stores a communicator in a static variable. NAME(x) prefixes the names of its functions. */
#include <mpi.h>

#ifndef NAME
#define NAME(function) state_##function
#endif

void NAME(open)(void);
void NAME(close)(void);
int NAME(get_rank)(void);

static MPI_Comm comm = MPI_COMM_NULL;
static int rank = -1;

void NAME(open)(void)
{
  if (comm == MPI_COMM_NULL)
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_rank(comm, &rank);
}

void NAME(close)(void)
{
  if (comm != MPI_COMM_NULL)
    MPI_Comm_free(&comm);
}

int NAME(get_rank)(void)
{
  return rank;
}
