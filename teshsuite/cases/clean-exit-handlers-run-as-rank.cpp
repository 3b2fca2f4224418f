// A rank's exit handlers run in the order of the C++ standard, communicate and finalize, also after a call of exit,
// which destroys no local variable.
// RANKS 2
// CONFIGURATIONS plain linked wrapper-optimised
#include <cstdlib>
#include <mpi.h>

namespace
{
int step_count;

void check_step(int expected_index)
{
  int min_index = step_count++;
  MPI_Allreduce(MPI_IN_PLACE, &min_index, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  if (min_index != expected_index || step_count != expected_index + 1)
    std::abort();
}

struct Step {
  int index;
  ~Step() { check_step(index); }
};

const Step global_step{3};

__attribute__((destructor)) void finalize_mpi()
{
  check_step(4);
  MPI_Finalize();
}

void exit_with_live_local()
{
  const Step never_destroyed{-1};
  exit(0);
}
} // namespace

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  static const Step static_step{2};
  thread_local const Step thread_step{0};
  std::atexit([] { check_step(1); });
  if (rank == 1)
    exit_with_live_local();
  return 0;
}
