// Correct code: the send buffer is a 48-byte temporary whose stack slot the 32-byte `bounds` uses later.
// RANKS 2
#include <array>
#include <mpi.h>

using Tensor = std::array<double, 6>;

Tensor compute_stress(int rank)
{
  return {1.0 * rank, 2, 3, 4, 5, 6};
}

void sum_over_ranks(const Tensor& local, Tensor& total)
{
  MPI_Allreduce(local.data(), total.data(), 6, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

int main(int argc, char** argv)
{
  int rank;
  double bounds[4];
  Tensor total;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sum_over_ranks(compute_stress(rank), total);
  for (int i = 0; i < 4; i++)
    bounds[i] = total[i];
  MPI_Bcast(bounds, 4, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  return bounds[3] != 8;
}
