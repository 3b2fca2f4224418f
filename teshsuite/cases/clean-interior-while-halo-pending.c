/* The interior is updated between the ghost columns of a pending receive, and the send column is read. */
/* RANKS 2 */
/* WATCHED */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  enum { N = 16 };
  static float grid[N][N];
  MPI_Datatype column;
  MPI_Request requests[2];
  MPI_Type_vector(N, 1, N, MPI_FLOAT, &column);
  MPI_Type_commit(&column);
  MPI_Irecv(&grid[0][0], 1, column, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(&grid[0][1], 1, column, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]);
  for (int i = 0; i < N; i++)
    for (int j = 2; j < N; j++)
      grid[i][j] = grid[i][j - 1] + 1;
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  printf("%g\n", grid[3][0] + grid[3][9]);
  MPI_Type_free(&column);

  MPI_Finalize();
  return 0;
}
