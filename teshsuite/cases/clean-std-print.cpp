// Correct code: std::println formats a range, which needs the compiler's own libstdc++ and libgcc_s at run time.
// RANKS 2
// FLAGS -std=c++23
// CONFIGURATIONS wrapper-plain wrapper-optimised
#include <mpi.h>
#include <print>
#include <vector>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::vector<double> values(3, rank);
  MPI_Bcast(values.data(), 3, MPI_DOUBLE, 1, MPI_COMM_WORLD);
  std::println("rank {}: {}", rank, values);
  MPI_Finalize();
  return std::format("{}", values) != "[1, 1, 1]";
}
