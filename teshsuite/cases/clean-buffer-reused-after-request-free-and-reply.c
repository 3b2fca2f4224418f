/* Correct code: a reply proves that a send with a freed request is complete, and is received into its buffer. The last
 * send is completed by MPI_Finalize. */
/* RANKS 3 */
/* WATCHED */
/* SKIP shared-globals */
#include <mpi.h>
#include <stdlib.h>

static int static_value;

static void call_server(int* value, int tag)
{
  MPI_Request request;
  MPI_Isend(value, 1, MPI_INT, 0, tag, MPI_COMM_WORLD, &request);
  MPI_Request_free(&request);
  MPI_Recv(value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static int call_with_local_value(int value)
{
  call_server(&value, 1);
  return value;
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank, *block = calloc(1, sizeof *block);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Status status;
  for (int index = 0; rank == 0 && index < 12; index++) {
    MPI_Recv(block, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    ++*block;
    MPI_Send(block, 1, MPI_INT, status.MPI_SOURCE, 0, MPI_COMM_WORLD);
  }
  for (int step = 0; rank != 0 && step < 3; step++) {
    static_value = call_with_local_value(rank + step);
    call_server(&static_value, step);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) {
    MPI_Request request;
    MPI_Isend(block, 1, MPI_INT, 2, 0, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 2)
    MPI_Recv(block, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &status);
  MPI_Finalize();
  free(block);
  return 0;
}
