/* Leaks a communicator on each rank if APP_LEAKS is set. */
#include <mpi.h>
#include <stdlib.h>

static void solve(void)
{
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  if (getenv("APP_LEAKS") == NULL)
    MPI_Comm_free(&comm);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  solve();
  MPI_Finalize();
  return 0;
}
