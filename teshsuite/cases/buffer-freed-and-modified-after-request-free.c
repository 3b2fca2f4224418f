/* Rank 0 frees its send requests, and reuses the buffers before rank 1 posts the matching receives. */
/* RANKS 2 */
/* WATCHED */
#include <mpi.h>
#include <stdlib.h>

static void send_local_value(int tag)
{
  int value = tag;
  MPI_Request request;
  MPI_Isend(&value, 1, MPI_INT, 1, tag, MPI_COMM_WORLD, &request); /* EXPECT buffer-freed 1 0 */
  MPI_Request_free(&request);                                      /* RELATED */
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank, value = 0, *block = calloc(1, sizeof *block);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Request request;
  for (int step = 0; rank == 0 && step < 3; step++) {
    value = step;
    MPI_Isend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request); /* EXPECT buffer-modified 2 0 */
    MPI_Request_free(&request);
  }
  if (rank == 0) {
    send_local_value(1);
    MPI_Send_init(block, 1, MPI_INT, 1, 2, MPI_COMM_WORLD, &request);
    MPI_Start(&request);
    MPI_Request_free(&request);
  }
  free(block); /* EXPECT buffer-freed 1 0 */
  MPI_Barrier(MPI_COMM_WORLD);
  for (int index = 0; rank == 1 && index < 5; index++)
    MPI_Recv(&value, 1, MPI_INT, 0, index < 3 ? 0 : index - 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
