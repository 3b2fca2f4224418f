// Correct code: each rank caches its own rank in a static local of an inline function.
// RANKS 2
// SKIP shared-globals
#include <mpi.h>

inline int query_rank()
{
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

inline int get_cached_rank()
{
  static const int cached_rank = query_rank();
  return cached_rank;
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  const bool is_correct = get_cached_rank() == query_rank();
  MPI_Finalize();
  return !is_correct;
}
