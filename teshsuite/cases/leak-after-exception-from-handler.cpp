// An exception unwinds through the module, and later calls are still tracked.
// RANKS 4
#include <mpi.h>
#include <stdexcept>

static void raise_error(MPI_Comm* /*comm*/, int* /*code*/, ...)
{
  throw std::runtime_error("MPI");
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Errhandler handler;
  MPI_Info info;
  MPI_Comm_create_errhandler(raise_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Errhandler_free(&handler);
  int caught = 0;
  try {
    MPI_Send(&rank, -1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  } catch (const std::runtime_error&) {
    caught++;
  }
  MPI_Info_create(&info); // EXPECT info 4 0-3
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Finalize();
  return 1 - caught;
}
