/* A library leaks a communicator in each setup call, and the program one info object. Argument: the call count. */
#include <mpi.h>
#include <stdlib.h>

static void hypre_setup(void)
{
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
}

static void solve(long setups)
{
  MPI_Info info;
  MPI_Info_create(&info);
  for (long i = 0; i < setups; i++)
    hypre_setup();
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  solve(strtol(argv[1], NULL, 10));
  return MPI_Finalize();
}
