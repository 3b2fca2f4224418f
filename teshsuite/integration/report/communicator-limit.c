/* Holds as many communicators as MPICH allows, and then creates a window. */
#include <mpi.h>

enum { COMMUNICATOR_COUNT = 2046 };

int main(int argc, char** argv)
{
  static MPI_Comm communicators[COMMUNICATOR_COUNT];
  MPI_Win window;
  MPI_Init(&argc, &argv);
  for (int i = 0; i < COMMUNICATOR_COUNT; i++)
    MPI_Comm_dup(MPI_COMM_WORLD, &communicators[i]);
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_free(&window);
  for (int i = 0; i < COMMUNICATOR_COUNT; i++)
    MPI_Comm_free(&communicators[i]);
  return MPI_Finalize();
}
