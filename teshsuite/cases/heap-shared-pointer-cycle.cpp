/* RANKS 2 */
/* OPTIONS --cfg=smpi/leaks/heap:yes */
/* The leak belongs to this file, and not to a header of the standard library. */
#include <memory>
#include <mpi.h>
#include <vector>
struct Node {
  std::shared_ptr<Node> next;
};
int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  auto node = std::make_shared<Node>(); /* EXPECT heap 2 0-1 */
  node->next = node;
  MPI_Finalize();
}
