// Each correct function passes a temporary that can share the stack slot of a smaller variable.
#include <array>
#include <mpi.h>

using Tensor = std::array<double, 6>;

static int broadcast_values(const Tensor& bounds)
{
  return MPI_Bcast(const_cast<double*>(bounds.data()), 6, MPI_DOUBLE, 0, MPI_COMM_SELF);
}

[[gnu::noinline]] static int fill(double* values, int count)
{
  return MPI_Bcast(values, count, MPI_DOUBLE, 0, MPI_COMM_SELF);
}

[[gnu::noinline]] static void pass_temporary_in_inner_block(double rank)
{
  for (int i = 0; i < 2; i++) {
    double bounds[4];
    broadcast_values(Tensor{rank});
    fill(bounds, 4);
  }
}

[[gnu::noinline]] static void pass_temporary_in_condition(double rank)
{
  double bounds[4];
  // clang-format off
  if (broadcast_values(Tensor{rank}) == MPI_SUCCESS) fill(bounds, 4);
  // clang-format on
}

[[gnu::noinline]] static void overrun_shared_slot(double rank)
{
  std::array<double, 4> bounds;
  broadcast_values(Tensor{rank});
  MPI_Bcast(bounds.data(), 5, MPI_DOUBLE, 0, MPI_COMM_SELF); // EXPECT buffer-overrun 1 0 NEEDS-SOURCE
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  pass_temporary_in_inner_block(argc);
  pass_temporary_in_condition(argc);
  overrun_shared_slot(argc);
  return MPI_Finalize();
}
