/* With a static C++ runtime and a stack depth of 1, the location is still the user's line. */
/* RANKS 2 */
/* FLAGS -static-libstdc++ */
/* OPTIONS --cfg=smpi/leaks/heap:all --cfg=smpi/leaks/depth:1 */
#include <map>
#include <mpi.h>

static void* volatile escaped;

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  auto* table = new std::map<int, int>; /* EXPECT heap 2 0-1 */
  (*table)[rank] = 1;                   /* EXPECT heap 2 0-1 */
  escaped = table;

  MPI_Finalize();
  return 0;
}
