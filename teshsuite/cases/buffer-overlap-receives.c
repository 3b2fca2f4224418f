/* Rank 0 receives into ranges that share one element, and rank 2 into a row that crosses a pending column. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int matrix[4][4] = {{0}}, *flat = &matrix[0][0];
  MPI_Datatype column;
  MPI_Request requests[2];

  MPI_Type_vector(4, 1, 4, MPI_INT, &column);
  MPI_Type_commit(&column);
  if (rank == 0) {
    MPI_Irecv(flat, 4, MPI_INT, 1, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(flat + 3, 4, MPI_INT, 1, 1, MPI_COMM_WORLD, &requests[1]); /* EXPECT buffer-overlap 1 0 */
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  } else if (rank == 2) {
    MPI_Irecv(&matrix[0][1], 1, column, 3, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Recv(matrix[2], 4, MPI_INT, 3, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* EXPECT buffer-overlap 1 2 */
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  } else {
    MPI_Send(flat, 4, MPI_INT, rank - 1, 0, MPI_COMM_WORLD);
    MPI_Send(flat, 4, MPI_INT, rank - 1, 1, MPI_COMM_WORLD);
  }
  MPI_Type_free(&column);

  MPI_Finalize();
  return 0;
}
