/* Correct code: a send reads all 14 bytes of a string literal that contains null characters. */
/* RANKS 2 */
#include <mpi.h>
#include <string.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  char text[14] = "";
  if (rank == 0)
    MPI_Send("one\0two\0three", 14, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
  else
    MPI_Recv(text, 14, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return rank == 1 && strcmp(text + 8, "three") != 0;
}
