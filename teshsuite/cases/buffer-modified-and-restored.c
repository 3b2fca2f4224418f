/* The send buffer is scaled for printing and then restored, so its hash is unchanged. */
/* RANKS 2 */
/* WATCHED */
#include <mpi.h>
#include <stdio.h>

__attribute__((noipa)) static void print_values(const int* values)
{
  printf("%d\n", values[2]);
}

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int values[4] = {1, 2, 3, 4}, receive_buffer[4];
  MPI_Request request;
  MPI_Isend(values, 4, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request); /* EXPECT buffer-modified 2 0-1 */
  values[2] *= 10;                                                      /* RELATED */
  print_values(values);
  values[2] /= 10;
  MPI_Recv(receive_buffer, 4, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Finalize();
  return 0;
}
