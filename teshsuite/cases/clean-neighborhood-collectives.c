/* The neighborhood collectives deliver each block to its neighbor, also if neighbors repeat or are MPI_PROC_NULL. */
/* RANKS 6 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#define CHECK(condition)                                                                                               \
  ((condition) ? 0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), MPI_Abort(MPI_COMM_WORLD, 1)))
#define RUN(blocking, nonblocking, ...)                                                                                \
  (is_blocking ? blocking(__VA_ARGS__, comm) : nonblocking(__VA_ARGS__, comm, &request))

enum { MAX_DEGREE = 6, UNTOUCHED = -1 };
enum call { ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, ALLTOALLW };

static int rank, size;
static int outgoing[MAX_DEGREE], incoming[MAX_DEGREE][2];

/* The receive block `i` comes from the send block `source_blocks[i]` of `sources[i]`. */
static void check_call(MPI_Comm comm, enum call call, int is_blocking, int source_count, const int* sources,
                       const int* source_blocks)
{
  int ones[MAX_DEGREE], indices[MAX_DEGREE];
  MPI_Aint send_addresses[MAX_DEGREE], receive_offsets[MAX_DEGREE];
  MPI_Datatype padded, types[MAX_DEGREE];
  MPI_Type_create_resized(MPI_INT, 0, sizeof *incoming, &padded);
  MPI_Type_commit(&padded);
  for (int i = 0; i < MAX_DEGREE; i++) {
    outgoing[i] = 10 * rank + i;
    ones[i] = 1;
    indices[i] = i;
    types[i] = MPI_INT;
    MPI_Get_address(&outgoing[i], &send_addresses[i]);
    receive_offsets[i] = i * sizeof *incoming;
  }
  memset(incoming, UNTOUCHED, sizeof incoming);
  MPI_Request request = MPI_REQUEST_NULL;
  if (call == ALLGATHER)
    RUN(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, outgoing, 1, MPI_INT, incoming, 1, padded);
  else if (call == ALLGATHERV)
    RUN(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, outgoing, 1, MPI_INT, incoming, ones, indices, padded);
  else if (call == ALLTOALL)
    RUN(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, outgoing, 1, MPI_INT, incoming, 1, padded);
  else if (call == ALLTOALLV)
    RUN(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, outgoing, ones, indices, MPI_INT, incoming, ones, indices,
        padded);
  else
    RUN(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, MPI_BOTTOM, ones, send_addresses, types, incoming, ones,
        receive_offsets, types);
  MPI_Type_free(&padded);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  for (int i = 0; i < MAX_DEGREE; i++) {
    int is_received = i < source_count && sources[i] != MPI_PROC_NULL;
    CHECK(incoming[i][0] == (is_received ? 10 * sources[i] + (call >= ALLTOALL ? source_blocks[i] : 0) : UNTOUCHED));
    CHECK(incoming[i][1] == UNTOUCHED);
  }
}

static void check_and_free_comm(MPI_Comm comm, int source_count, const int* sources, const int* source_blocks)
{
  for (enum call call = ALLGATHER; call <= ALLTOALLW; call++) {
    check_call(comm, call, 0, source_count, sources, source_blocks);
    check_call(comm, call, 1, source_count, sources, source_blocks);
  }
  MPI_Comm_free(&comm);
}

static void check_grid(int is_periodic)
{
  MPI_Comm grid;
  int sources[MAX_DEGREE];
  MPI_Cart_create(MPI_COMM_WORLD, 3, (int[]){1, 2, 3}, (int[]){is_periodic, is_periodic, is_periodic}, 0, &grid);
  for (int dimension = 0; dimension < 3; dimension++)
    MPI_Cart_shift(grid, dimension, 1, &sources[2L * dimension], &sources[2L * dimension + 1]);
  check_and_free_comm(grid, 6, sources, (int[]){1, 0, 3, 2, 5, 4});
}

static void check_ring_graph(void)
{
  MPI_Comm ring;
  int ends[MAX_DEGREE], edges[MAX_DEGREE][2];
  for (int node = 0; node < size; node++) {
    ends[node] = 2 * node + 2;
    edges[node][0] = (node + 1) % size;
    edges[node][1] = (node + size - 1) % size;
  }
  MPI_Graph_create(MPI_COMM_WORLD, size, ends, edges[0], 0, &ring);
  check_and_free_comm(ring, 2, edges[rank], (int[]){1, 0});
}

/* Each rank of a chain has two edges to the next, around one to itself. The last rank is isolated. */
static void check_directed_graph(void)
{
  MPI_Comm chain;
  int sources[] = {rank, rank - 1, rank - 1};
  int destinations[] = {rank + 1, rank, rank + 1};
  int is_isolated = rank == size - 1;
  int is_chain_end = rank == size - 2;
  int source_count = rank == 0 ? 1 : 3;
  int destination_count = is_chain_end ? 1 : 3;
  if (is_isolated)
    source_count = destination_count = 0;
  int weights[] = {1, 1, 1};
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, source_count, sources, weights, destination_count,
                                 destinations + is_chain_end, weights, MPI_INFO_NULL, 0, &chain);
  check_and_free_comm(chain, source_count, sources, (int[]){!is_chain_end, 0, 2});
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  check_grid(0);
  check_grid(1);
  check_ring_graph();
  check_directed_graph();
  int error_class;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Error_class(MPI_Neighbor_allgather(outgoing, 1, MPI_INT, incoming, 1, MPI_INT, MPI_COMM_WORLD), &error_class);
  CHECK(error_class == MPI_ERR_TOPOLOGY);
  MPI_Finalize();
}
