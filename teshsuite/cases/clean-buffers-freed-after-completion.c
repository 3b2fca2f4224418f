/* A buffer may be freed once its transfer is complete, although the request still exists. */
/* RANKS 2 */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Request request;
  int *block = calloc(8, sizeof *block), answer = 0;
  if (rank == 0) {
    MPI_Isend(block, 8, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
    MPI_Recv(&answer, 1, MPI_INT, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* so the send is complete */
    free(block);
  } else {
    MPI_Recv_init(block, 8, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    free(block); /* the request is inactive */
    MPI_Request_free(&request);
    MPI_Send(&answer, 1, MPI_INT, 0, 1, MPI_COMM_WORLD);
  }
  block = malloc(sizeof *block);
  MPI_Irecv(block, 0, MPI_INT, 1 - rank, 2, MPI_COMM_WORLD, &request);
  free(block); /* no byte of it is in use */
  MPI_Send(NULL, 0, MPI_INT, 1 - rank, 2, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Finalize();
  return 0;
}
