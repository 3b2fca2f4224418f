/* Rank r allocates r + 1 blocks with MPI_Alloc_mem and frees only the last. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  void* block = NULL;

  for (int i = 0; i <= rank; i++)
    MPI_Alloc_mem(256, MPI_INFO_NULL, &block); /* EXPECT memory 6 1-3 */
  MPI_Free_mem(block);

  MPI_Finalize();
  return 0;
}
