/* A line counts once for each pending operation that it accesses, regardless of its iterations and its callers. */
/* RANKS 2 */
/* WATCHED */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

struct pair {
  double own;
  double ghost;
  double extra;
};

static __attribute__((noipa)) int read_cell(const int* cell)
{
  return *cell; /* EXPECT buffer-access 6 0-1 */
}

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int cells[200] = {0};
  struct pair pairs[2] = {{0}};
  int sum = 0;
  MPI_Request requests[3];
  MPI_Recv_init(cells, 100, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
  for (int round = 0; round < 3; round++) {
    MPI_Start(&requests[0]);
    MPI_Iallreduce(MPI_IN_PLACE, cells + 100, 100, MPI_INT, MPI_MAX, MPI_COMM_WORLD, &requests[1]);
    MPI_Irecv(&pairs[0].ghost, 1, MPI_DOUBLE, 1 - rank, 1, MPI_COMM_WORLD, &requests[2]);
    for (int i = 1; i < 100; i++)
      cells[i] += cells[i - 1] % 2; /* EXPECT buffer-access 6 0-1 */
    sum += read_cell(&cells[1]);
    sum += read_cell(&cells[2]);
    memset(cells, 0, sizeof cells); /* EXPECT buffer-access 12 0-1 */
    pairs[1] = pairs[0];            /* EXPECT buffer-access 6 0-1 */
    MPI_Send(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
    MPI_Send(&pairs[1].own, 1, MPI_DOUBLE, 1 - rank, 1, MPI_COMM_WORLD);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    sum += read_cell(cells);
  }
  MPI_Request_free(&requests[0]);
  printf("%d\n", sum);
  MPI_Finalize();
  return 0;
}
