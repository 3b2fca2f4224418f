/* Predefined handles are freed, and a block of MPI_Alloc_mem is passed to free. The run continues. */
/* RANKS 2 */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Comm_free(&world); /* EXPECT invalid-free 2 0-1 */
  MPI_Datatype type = MPI_INT;
  MPI_Type_free(&type); /* EXPECT invalid-free 2 0-1 */
  MPI_Op op = MPI_SUM;
  MPI_Op_free(&op); /* EXPECT invalid-free 2 0-1 */

  int* block = NULL;
  MPI_Alloc_mem(64, MPI_INFO_NULL, &block); /* RELATED */
  free(block);                              /* EXPECT invalid-free 2 0-1 */
  MPI_Win window;
  MPI_Win_allocate(64, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &block, &window); /* RELATED */
  MPI_Free_mem(block);                                                     /* EXPECT invalid-free 2 0-1 */
  MPI_Win_free(&window);
  MPI_Allreduce(MPI_IN_PLACE, &rank, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);

  MPI_Finalize();
  return 0;
}
