// Only this library calls MPI.
#include <cstdlib>
#include <mpi.h>

extern "C" void start_session()
{
  MPI_Init(nullptr, nullptr);
}

extern "C" void stop_session(int status)
{
  MPI_Finalize();
  std::exit(status);
}
