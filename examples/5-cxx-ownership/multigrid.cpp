// Multigrid: each coarser level runs on teams of half the size. A class owns each team's communicator.
#include <mpi.h>

#include <cstdio>
#include <utility>

class Team
{
public:
  Team(MPI_Comm parent, int colour) { MPI_Comm_split(parent, colour, 0, &comm_); }
  Team(Team&& other) noexcept { std::swap(comm_, other.comm_); }
  ~Team()
  {
    if (comm_ != MPI_COMM_NULL)
      MPI_Comm_free(&comm_);
  }

  Team& operator=(Team&& other) noexcept
  {
    comm_ = other.comm_;
    other.comm_ = MPI_COMM_NULL;
    return *this;
  }

  Team half() const { return {comm_, ask(MPI_Comm_rank) % 2}; }
  int size() const { return ask(MPI_Comm_size); }

private:
  int ask(int (*question)(MPI_Comm, int*)) const
  {
    int answer = 0;
    question(comm_, &answer);
    return answer;
  }

  MPI_Comm comm_ = MPI_COMM_NULL;
};

static int count_levels()
{
  int levels = 1;
  for (Team team(MPI_COMM_WORLD, 0); team.size() > 1; levels++)
    team = team.half();
  return levels;
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  const int levels = count_levels();
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0)
    std::printf("%d levels\n", levels);
  MPI_Finalize();
  return 0;
}
