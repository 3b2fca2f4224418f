/* The receive of a matched message has the checks of any other, and its message hides no unreceived one. */
/* RANKS 2 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
  int rank, value = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    for (int i = 0; i < 3; i++)
      MPI_Send(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    MPI_Send(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD); /* RELATED */
    MPI_Send(&value, 0, MPI_INT, 1, 0, MPI_COMM_WORLD); /* EXPECT message 1 0 */
  } else {
    static int shared;
    int* small = malloc(sizeof(int));
    MPI_Message messages[4];
    MPI_Request request;
    for (int i = 0; i < 3; i++)
      MPI_Mprobe(0, 0, MPI_COMM_WORLD, &messages[i], MPI_STATUS_IGNORE);
    MPI_Mprobe(0, 0, MPI_COMM_WORLD, &messages[3], MPI_STATUS_IGNORE); /* EXPECT matched-message 1 1 */
    MPI_Mrecv(small, 2, MPI_INT, &messages[0], MPI_STATUS_IGNORE);     /* EXPECT buffer-overrun 1 1 */
    MPI_Imrecv(&shared, 1, MPI_INT, &messages[1], &request);
    MPI_Mrecv(&shared, 1, MPI_INT, &messages[2], MPI_STATUS_IGNORE); /* EXPECT buffer-overlap 1 1 */
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    free(small);
  }
  MPI_Finalize();
  return 0;
}
