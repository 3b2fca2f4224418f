/* Pointers into structs, rows and arrays that start at 1, and frames that outlive their transfers. */
/* RANKS 2 */
#include <alloca.h>
#include <mpi.h>
#include <stdlib.h>

struct particle {
  double position[3];
  double speed[3];
};

/* NOLINTNEXTLINE(misc-no-recursion) */
static void send_recursively(int depth, int peer, MPI_Request* outer)
{
  int receive_buffer = 0;
  MPI_Request request;
  MPI_Irecv(&receive_buffer, 1, MPI_INT, peer, depth, MPI_COMM_WORLD, &request);
  MPI_Send(&depth, 1, MPI_INT, peer, depth, MPI_COMM_WORLD);
  if (outer != NULL)
    MPI_Wait(outer, MPI_STATUS_IGNORE);
  if (depth > 0)
    send_recursively(depth - 1, peer, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  struct particle one = {0};
  MPI_Bcast(one.position, 6, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  double grid[3][4] = {{0}};
  MPI_Bcast(grid[1], 8, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  int* counted = calloc(1, sizeof *counted);
  counted = realloc(counted, 5 * sizeof *counted);
  MPI_Bcast(counted, 5, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Bcast(counted + 5, 0, MPI_INT, 0, MPI_COMM_WORLD);
  free(counted);
  for (int size = 1; size < 4; size++) {
    int* scratch = alloca(size * sizeof *scratch);
    MPI_Bcast(scratch, size, MPI_INT, 0, MPI_COMM_WORLD);
  }
  {
    char small[2] = {0};
    MPI_Bcast(small, 2, MPI_CHAR, 0, MPI_COMM_WORLD);
  }
  {
    char large[200] = {0};
    MPI_Bcast(large, 200, MPI_CHAR, 0, MPI_COMM_WORLD);
  }
  send_recursively(3, 1 - rank, NULL);

  MPI_Finalize();
  return 0;
}
