/* Sends read past a heap block from an inner pointer, a static and a local. */
/* RANKS 2 */
#include <mpi.h>
#include <stdlib.h>

static int table[5];

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int* block = calloc(10, sizeof *block); /* RELATED */
  double local[3] = {0};
  MPI_Datatype column;
  MPI_Type_vector(4, 1, 3, MPI_INT, &column);
  MPI_Type_commit(&column);
  if (rank == 0) {
    MPI_Send(block + 8, 3, MPI_INT, 1, 0, MPI_COMM_WORLD);  /* EXPECT buffer-overrun 1 0 */
    MPI_Send(block + 1, 1, column, 1, 0, MPI_COMM_WORLD);   /* EXPECT buffer-overrun 1 0 */
    MPI_Send(block + 10, 1, MPI_INT, 1, 0, MPI_COMM_WORLD); /* EXPECT buffer-overrun 1 0 */
    MPI_Send(table, 6, MPI_INT, 1, 0, MPI_COMM_WORLD);      /* EXPECT buffer-overrun 1 0 */
    MPI_Send(local, 7, MPI_INT, 1, 0, MPI_COMM_WORLD);      /* EXPECT buffer-overrun 1 0 */
    MPI_Send(block, 1, column, 1, 0, MPI_COMM_WORLD);
    MPI_Send(block + 8, 2, MPI_INT, 1, 0, MPI_COMM_WORLD);
    MPI_Send(block, 99, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
  } else {
    int large_buffer[64];
    for (int i = 0; i < 7; i++)
      MPI_Recv(large_buffer, 64, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Type_free(&column);
  free(block);

  MPI_Finalize();
  return 0;
}
