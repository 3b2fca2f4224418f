/* The buffer checks cover exactly the blocks that such a collective transfers on each rank. */
/* RANKS 4 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <stdlib.h>

static int rank;

static void exchange_on_line(void)
{
  MPI_Comm line;
  MPI_Request request;
  int outgoing[2] = {0}, incoming[2];
  MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){4}, (int[]){0}, 0, &line);
  MPI_Ineighbor_alltoall(outgoing, 1, MPI_INT, incoming, 1, MPI_INT, line, &request); /* EXPECT buffer-modified 3 1-3 */
  outgoing[0]++; /* rank 0 has no neighbor for this block */
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  int* one_block = malloc(sizeof(int));
  MPI_Neighbor_alltoall(one_block, 1, MPI_INT, incoming, 1, MPI_INT, line); /* EXPECT buffer-overrun 3 0-2 */
  free(one_block);
  MPI_Comm_free(&line);
}

static void exchange_between_groups(void)
{
  MPI_Comm group, bridge;
  MPI_Request request;
  int is_alone = rank == 0;
  int value = 0, incoming[3];
  MPI_Comm_split(MPI_COMM_WORLD, is_alone, rank, &group);
  MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, is_alone, 0, &bridge);
  int local_root = rank == 2 ? MPI_ROOT : MPI_PROC_NULL;
  int root = is_alone ? 1 : local_root;
  MPI_Igather(&value, 1, MPI_INT, incoming, 1, MPI_INT, root, bridge, &request); /* EXPECT buffer-modified 1 0 */
  value++;
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  int* two_blocks = calloc(2, sizeof(int));
  MPI_Alltoall(two_blocks, 1, MPI_INT, incoming, 1, MPI_INT, bridge); /* EXPECT buffer-overrun 1 0 */
  free(two_blocks);
  if (is_alone)
    MPI_Reduce(&value, NULL, 1, MPI_INT, MPI_SUM, root, bridge); /* EXPECT message 1 0 */
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Comm_free(&bridge);
  MPI_Comm_free(&group);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  exchange_on_line();
  exchange_between_groups();
  MPI_Finalize();
}
