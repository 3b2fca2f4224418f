// Correct code: a static local of an inline function calls MPI_Init while its initialization guard is locked.
// RANKS 2
// SKIP shared-globals
#include <mpi.h>

struct Runtime {
  Runtime() { MPI_Init(nullptr, nullptr); }
};

inline Runtime& get_runtime()
{
  static Runtime runtime;
  return runtime;
}

int main()
{
  get_runtime();
  MPI_Finalize();
  return 0;
}
