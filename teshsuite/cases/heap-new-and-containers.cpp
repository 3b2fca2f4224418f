// Blocks from new leak. The standard library frees the others, some of them in static destructors.
// RANKS 4
// OPTIONS -analyze
// SKIP mmap shared-globals
#include <memory>
#include <mpi.h>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  static std::vector<std::string> names;
  names.emplace_back(100, 'x');
  std::ostringstream stream;
  stream << names.back() << rank;
  auto shared = std::make_shared<std::string>(stream.str());
  std::thread([block = new int] { delete block; }).join();

  int* volatile kept = new int; // EXPECT heap 4 0-3
  kept = new int[4];            // EXPECT heap 4 0-3

  MPI_Finalize();
  return 0;
}
