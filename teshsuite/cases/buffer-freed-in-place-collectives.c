/* The buffer of an in-place collective has parts that are read and parts that are written, and is still one fault. */
/* RANKS 2 */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Request request;
  int* gathered = calloc(2, sizeof *gathered);
  MPI_Iallgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, gathered, 1, MPI_INT, MPI_COMM_WORLD, &request);
  free(gathered); /* EXPECT buffer-freed 2 0-1 */
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  int* prefix_sum = calloc(1, sizeof *prefix_sum);
  MPI_Iexscan(MPI_IN_PLACE, prefix_sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
  free(prefix_sum); /* EXPECT buffer-freed 2 0-1 */
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return MPI_Finalize();
}
