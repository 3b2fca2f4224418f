/* One line leaks once from each of 25 stacks, and another line once. */
#include <map>
#include <mpi.h>
#include <string>
#include <vector>

using Table = std::map<std::string, std::vector<MPI_Datatype>>;

static void setup(MPI_Comm parent, const Table* /*unused*/)
{
  MPI_Comm comm;
  MPI_Comm_dup(parent, &comm);
}

static void run_steps(int depth) /* NOLINT(misc-no-recursion) */
{
  setup(MPI_COMM_WORLD, nullptr);
  if (depth > 1)
    run_steps(depth - 1);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  run_steps(25);
  MPI_Group group;
  MPI_Comm_group(MPI_COMM_WORLD, &group);
  return MPI_Finalize();
}
