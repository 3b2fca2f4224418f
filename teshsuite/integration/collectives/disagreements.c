/* Two ranks make the erroneous or undecidable collective call that the argument names. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm bridge;
  MPI_Request request;
  MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 0, &bridge);
  int root = rank == 0 ? MPI_ROOT : 0;
  struct {
    double value;
    int index;
  } input = {rank + 1}, output = {0};
  if (strcmp(argv[1], "operator") == 0)
    MPI_Allreduce(&input, &output, 1, MPI_DOUBLE_INT, rank == 0 ? MPI_MAXLOC : MPI_MINLOC, MPI_COMM_WORLD);
  if (strcmp(argv[1], "native-operator") == 0)
    MPI_Allreduce(&input, &output, 1, MPI_DOUBLE, rank == 0 ? MPI_MAX : MPI_MIN, MPI_COMM_WORLD);
  if (strcmp(argv[1], "call") == 0 && rank == 0)
    MPI_Allgather(&input, 1, MPI_DOUBLE, &output, 1, MPI_DOUBLE, bridge);
  if (strcmp(argv[1], "call") == 0 && rank == 1)
    MPI_Alltoall(&input, 1, MPI_DOUBLE, &output, 1, MPI_DOUBLE, bridge);
  if (strcmp(argv[1], "broadcast") == 0)
    MPI_Bcast(rank == 0 ? &input : &output, 1, MPI_DOUBLE, root, bridge);
  if (strcmp(argv[1], "nonblocking-broadcast") == 0) {
    MPI_Ibcast(rank == 0 ? &input : &output, 1, MPI_DOUBLE, root, bridge, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  if (strcmp(argv[1], "scatter") == 0)
    MPI_Scatter(rank == 0 ? &input : NULL, 1, MPI_DOUBLE, &output, 1, MPI_DOUBLE, root, bridge);
  if (rank == 1)
    printf("received %g\n", output.value);
  MPI_Comm_free(&bridge);
  MPI_Finalize();
}
