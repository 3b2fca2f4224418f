/* An op's function receives a datatype that was freed, legally, while the reduction was pending. */
/* RANKS 4 */
#include <mpi.h>

static void add_operands(void* in, void* inout, int* count, MPI_Datatype* type)
{
  int bytes = 0;
  MPI_Type_size(*type, &bytes);
  for (size_t i = 0; i < (size_t)*count * bytes / sizeof(int); i++)
    ((int*)inout)[i] += ((int*)in)[i];
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int local_value[2] = {rank, rank}, sum[2] = {0};
  MPI_Datatype pair;
  MPI_Op op;
  MPI_Request request;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  MPI_Op_create(add_operands, 1, &op);
  MPI_Iallreduce(local_value, sum, 1, pair, op, MPI_COMM_WORLD, &request);
  MPI_Type_free(&pair);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Op_free(&op);

  MPI_Finalize();
  return 0;
}
