/* Pending receives fill interleaved columns of one matrix without sharing a byte, next to an empty receive. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  const int sizes[2] = {4, 4}, shape[2] = {4, 1}, corner[2] = {0, 3};
  int matrix[4][4], out[8], error_count = 0;
  MPI_Datatype column, narrow_column, last_column;
  MPI_Request requests[4];

  MPI_Type_vector(4, 1, 4, MPI_INT, &column);
  MPI_Type_create_resized(column, 0, sizeof(int), &narrow_column);
  MPI_Type_create_subarray(2, sizes, shape, corner, MPI_ORDER_C, MPI_INT, &last_column);
  MPI_Type_commit(&column);
  MPI_Type_commit(&narrow_column);
  MPI_Type_commit(&last_column);

  MPI_Irecv(&matrix[0][0], 1, column, rank ^ 1, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(&matrix[0][1], 2, narrow_column, rank ^ 1, 1, MPI_COMM_WORLD, &requests[1]);
  MPI_Irecv(matrix, 1, last_column, rank ^ 1, 2, MPI_COMM_WORLD, &requests[2]);
  MPI_Irecv(matrix, 0, MPI_INT, rank ^ 1, 3, MPI_COMM_WORLD, &requests[3]);
  for (int tag = 0; tag < 4; tag++) {
    const int counts[4] = {4, 8, 4, 0};
    for (int i = 0; i < 8; i++)
      out[i] = tag;
    MPI_Send(out, counts[tag], MPI_INT, rank ^ 1, tag, MPI_COMM_WORLD);
  }
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  for (int row = 0; row < 4; row++)
    error_count += matrix[row][0] != 0 || matrix[row][1] != 1 || matrix[row][2] != 1 || matrix[row][3] != 2;

  MPI_Type_free(&column);
  MPI_Type_free(&narrow_column);
  MPI_Type_free(&last_column);

  MPI_Finalize();
  return error_count;
}
