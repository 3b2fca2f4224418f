// An owner of a communicator is a local of main, so its destructor runs after MPI_Finalize.
// RANKS 4
#include <mpi.h>

class Subcomm
{
  MPI_Comm half;

public:
  explicit Subcomm(int rank) { MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &half); } // EXPECT communicator 4 0-3
  Subcomm(const Subcomm&) = delete;
  ~Subcomm()
  {
    MPI_Comm_free(&half); // RELATED
  }
  void synchronize() const { MPI_Barrier(half); }
};

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  Subcomm subcomm(rank);
  subcomm.synchronize();
  MPI_Finalize();
  return 0;
}
