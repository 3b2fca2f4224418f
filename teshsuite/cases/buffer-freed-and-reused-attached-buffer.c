/* The attached buffer is too small, is used for other data, and goes out of scope before MPI_Finalize detaches it. */
/* RANKS 2 */
/* WATCHED */
#include <mpi.h>

static void attach_local_buffer(void)
{
  char space[256];
  MPI_Buffer_attach(space, sizeof space); /* EXPECT buffer-freed 2 0-1 */
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank, byte_count;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  static int space[64];
  void* detached;
  MPI_Buffer_attach(space, sizeof space + 1); /* EXPECT buffer-overrun 2 0-1 */
  MPI_Buffer_detach(&detached, &byte_count);

  MPI_Buffer_attach(space, sizeof space);
  space[0] = rank;                                                                  /* EXPECT buffer-access 2 0-1 */
  MPI_Bsend(space, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);                        /* EXPECT buffer-overlap 2 0-1 */
  MPI_Recv(space + 63, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* EXPECT buffer-overlap 2 0-1 */
  MPI_Buffer_detach(&detached, &byte_count);
  space[0] = 0;

  attach_local_buffer();
  MPI_Finalize();
  return 0;
}
