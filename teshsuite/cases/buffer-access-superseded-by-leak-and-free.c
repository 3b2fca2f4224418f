/* A request that never completes is one leak, and a buffer that is freed while pending is one fault. Later accesses
 * to either are no further finding. */
/* RANKS 1 */
/* WATCHED */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  static int leaked;
  MPI_Request request;
  MPI_Irecv(&leaked, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request); /* EXPECT request 1 0 */
  printf("%d\n", leaked);

  int* receive_buffer = calloc(4, sizeof *receive_buffer);
  MPI_Irecv(receive_buffer, 4, MPI_INT, 0, 1, MPI_COMM_WORLD, &request);
  printf("%d\n", receive_buffer[0]);
  free(receive_buffer); /* EXPECT buffer-freed 1 0 */
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
