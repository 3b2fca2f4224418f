/* A send reads 100 bytes from a string literal of 6 bytes. */
/* RANKS 2 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  char text[100];
  if (rank == 0)
    MPI_Send("hello", 100, MPI_CHAR, 1, 0, MPI_COMM_WORLD); /* EXPECT buffer-overrun 1 0 */
  else
    MPI_Recv(text, 100, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
