// Leaks below frames that reports hide. An argument makes it fail first.
#include <cstdlib>
#include <cstring>
#include <memory>
#include <mpi.h>

struct Node {
  std::shared_ptr<Node> next;
};

static int compare(const void* /*one*/, const void* /*other*/)
{
  MPI_Info info;
  MPI_Info_create(&info);
  return 0;
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (argc > 1 && std::strcmp(argv[1], "deadlock") == 0)
    MPI_Recv(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (argc > 1 && std::strcmp(argv[1], "usage") == 0)
    MPI_Finalize();
  if (argc > 1)
    return 1;

  auto node = std::make_shared<Node>();
  node->next = node;
  int pair[2] = {0, 0};
  for (int i = 0; i <= 2 * rank; i++)
    std::qsort(pair, 2, sizeof(int), compare);
  return MPI_Finalize();
}
