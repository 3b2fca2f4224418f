// Correct code: a module unit, in which `module;` must precede every declaration, also those of a forced include.
// RANKS 2
// FLAGS -std=c++23 -fmodules
// WATCHED
// CONFIGURATIONS wrapper-plain wrapper-optimised
module;
#include <mpi.h>
export module communication;

export int get_rank_count()
{
  int rank_count;
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  return rank_count;
}

extern "C++" int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  const int rank_count = get_rank_count();
  MPI_Finalize();
  return rank_count != 2;
}
