// Correct code: a buffer is passed as a std::span, which the default standard of GCC 16 has.
// RANKS 2
// CONFIGURATIONS wrapper-plain wrapper-optimised
#include <mpi.h>
#include <span>

static void broadcast_values(std::span<int> values)
{
  MPI_Bcast(values.data(), static_cast<int>(values.size()), MPI_INT, 0, MPI_COMM_WORLD);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int values[3] = {rank, rank, rank};
  broadcast_values(values);
  MPI_Finalize();
  return values[2] != 0;
}
