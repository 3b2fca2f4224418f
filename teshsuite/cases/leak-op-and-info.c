/* A reduction operator is leaked everywhere and the info copied out of a communicator is leaked on rank 0. */
/* RANKS 4 */
#include <mpi.h>

static void add_operands(void* in, void* inout, int* count, MPI_Datatype* type)
{
  for (int i = 0; i < *count; i++)
    ((int*)inout)[i] += ((int*)in)[i];
}

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Op op;
  MPI_Info hints;
  int sum;

  MPI_Op_create(add_operands, 1, &op); /* EXPECT op 4 0-3 */
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, op, MPI_COMM_WORLD);
  MPI_Comm_get_info(MPI_COMM_WORLD, &hints); /* EXPECT info 1 0 */
  if (rank != 0)
    MPI_Info_free(&hints);

  MPI_Finalize();
  return 0;
}
