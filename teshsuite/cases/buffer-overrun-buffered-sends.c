/* Buffered sends exceed the attached buffer: without one, alone, and together with unreceived messages. On
 * schedule 0, SimGrid 3.32 cannot restart a persistent send whose last message is unreceived. */
/* RANKS 2 */
/* OPTIONS --cfg=smpi/leaks/schedule:1 */
#include <mpi.h>

enum { MESSAGE_COUNT = 6 };

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank, values[8] = {0}, byte_count = 2 * (2 * sizeof(int) + MPI_BSEND_OVERHEAD);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  static char space[1024];
  if (rank == 0) {
    MPI_Request request;
    MPI_Bsend(values, 1, MPI_INT, 1, 0, MPI_COMM_WORLD); /* EXPECT buffer-overrun 1 0 */
    MPI_Buffer_attach(space, byte_count);                /* RELATED */
    MPI_Bsend(values, 8, MPI_INT, 1, 0, MPI_COMM_WORLD); /* EXPECT buffer-overrun 1 0 */
    MPI_Bsend_init(values, 2, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    for (int step = 0; step < 3; step++) {
      MPI_Start(&request); /* EXPECT buffer-overrun 1 0 */
      MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
    MPI_Ibsend(values, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request); /* EXPECT buffer-overrun 1 0 */
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  for (int index = 0; rank == 1 && index < MESSAGE_COUNT; index++)
    MPI_Recv(values, 8, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
