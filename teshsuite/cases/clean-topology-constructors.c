/* Cartesian and distributed graph topologies, with their duplicates, subgrids and degenerate forms. */
/* RANKS 7 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <assert.h>
#include <limits.h>
#include <mpi.h>
#include <string.h>

#define HAS_VALUES(array, ...) (memcmp(array, (int[]){__VA_ARGS__}, sizeof((int[]){__VA_ARGS__})) == 0)

static int rank;

static int get_topology_kind(MPI_Comm comm)
{
  int kind;
  MPI_Topo_test(comm, &kind);
  return kind;
}

static void check_dimensions(void)
{
  int dims[40] = {0, 0, 0};
  MPI_Dims_create(5040, 3, dims);
  assert(HAS_VALUES(dims, 21, 16, 15));
  memcpy(dims, (int[]){0, 5, 0}, 3 * sizeof *dims);
  MPI_Dims_create(360, 3, dims);
  assert(HAS_VALUES(dims, 9, 5, 8));
  memset(dims, 0, sizeof dims);
  MPI_Dims_create(INT_MAX, 2, dims);
  assert(HAS_VALUES(dims, INT_MAX, 1));
  memset(dims, 0, sizeof dims);
  MPI_Dims_create(3 << 29, 40, dims);
  assert(dims[0] == 3 && dims[1] == 2 && dims[29] == 2 && dims[30] == 1 && dims[39] == 1);
}

static void check_subgrids(MPI_Comm grid)
{
  MPI_Comm subgrid;
  int dimension_count, size, dims[3], periods[3], coords[3];
  MPI_Cart_sub(grid, (int[]){0, 1, 1}, &subgrid);
  MPI_Cartdim_get(subgrid, &dimension_count);
  MPI_Cart_get(subgrid, 3, dims, periods, coords);
  assert(dimension_count == 2 && HAS_VALUES(dims, 1, 3) && HAS_VALUES(periods, 1, 1));
  assert(HAS_VALUES(coords, 0, rank % 3));
  MPI_Comm_free(&subgrid);
  MPI_Cart_sub(grid, (int[]){1, 0, 0}, &subgrid);
  MPI_Allgather(&rank, 1, MPI_INT, coords, 1, MPI_INT, subgrid);
  assert(HAS_VALUES(coords, rank % 3, rank % 3 + 3));
  MPI_Comm_free(&subgrid);
  MPI_Cart_sub(grid, (int[]){0, 0, 0}, &subgrid);
  MPI_Cartdim_get(subgrid, &dimension_count);
  MPI_Comm_size(subgrid, &size);
  assert(dimension_count == 0 && size == 1);
  MPI_Comm_free(&subgrid);
}

static void check_grid(void)
{
  static const int extents[] = {2, 1, 3}, is_periodic[] = {0, 1, 1};
  MPI_Comm original, grid, part;
  int mapped, source, destination, coords[3];
  MPI_Cart_map(MPI_COMM_WORLD, 3, extents, is_periodic, &mapped);
  assert(mapped == (rank < 6 ? rank : MPI_UNDEFINED));
  MPI_Cart_create(MPI_COMM_WORLD, 3, extents, is_periodic, 0, &original);
  assert((original == MPI_COMM_NULL) == (rank == 6));
  if (original == MPI_COMM_NULL)
    return;
  MPI_Comm_dup(original, &grid);
  MPI_Comm_free(&original);
  MPI_Comm_split(grid, 0, 0, &part);
  assert(get_topology_kind(grid) == MPI_CART && get_topology_kind(part) == MPI_UNDEFINED);
  MPI_Comm_free(&part);
  MPI_Cart_coords(grid, 5, 3, coords);
  assert(HAS_VALUES(coords, 1, 0, 2));
  MPI_Cart_rank(grid, (int[]){1, 9, -4}, &mapped);
  assert(mapped == 5);
  MPI_Cart_shift(grid, 0, 1, &source, &destination);
  assert(source == (rank < 3 ? MPI_PROC_NULL : rank - 3) && destination == (rank < 3 ? rank + 3 : MPI_PROC_NULL));
  MPI_Cart_shift(grid, 1, -5, &source, &destination);
  assert(source == rank && destination == rank);
  MPI_Cart_shift(grid, 2, -7, &source, &destination);
  assert(source == rank / 3 * 3 + (rank + 1) % 3 && destination == rank / 3 * 3 + (rank + 2) % 3);
  check_subgrids(grid);
  MPI_Comm_free(&grid);
}

static void check_degenerate_topologies(void)
{
  MPI_Comm comm;
  MPI_Graph_create(MPI_COMM_WORLD, 0, NULL, NULL, 0, &comm);
  assert(comm == MPI_COMM_NULL);
  int indegree, outdegree, is_weighted;
  MPI_Dist_graph_create(MPI_COMM_WORLD, 0, NULL, NULL, NULL, NULL, MPI_INFO_NULL, 0, &comm);
  MPI_Dist_graph_neighbors_count(comm, &indegree, &outdegree, &is_weighted);
  assert(indegree == 0 && outdegree == 0 && is_weighted == (MPI_UNWEIGHTED != NULL));
  MPI_Comm_free(&comm);
  MPI_Cart_create(MPI_COMM_WORLD, 0, NULL, NULL, 0, &comm);
  assert((comm != MPI_COMM_NULL) == (rank == 0));
  if (comm != MPI_COMM_NULL) {
    int origin = -1;
    MPI_Cart_rank(comm, NULL, &origin);
    assert(origin == 0);
    MPI_Comm_free(&comm);
  }
}

/* The edge from each rank to the next has that rank as its weight, and a third rank passes it. Rank 6 also passes two
 * parallel edges from rank 0 to itself. */
static void check_edges_of_other_ranks(void)
{
  int node = (rank + 3) % 7, indegree, outdegree, is_weighted;
  int sources[3], source_weights[3], destinations[3], destination_weights[3];
  MPI_Comm graph;
  MPI_Dist_graph_create(MPI_COMM_WORLD, rank == 6 ? 2 : 1, (int[]){node, 0}, (int[]){1, 2},
                        (int[]){(node + 1) % 7, 0, 0}, (int[]){node, 10, 11}, MPI_INFO_NULL, 0, &graph);
  MPI_Dist_graph_neighbors_count(graph, &indegree, &outdegree, &is_weighted);
  assert(get_topology_kind(graph) == MPI_DIST_GRAPH && is_weighted);
  assert(indegree == (rank == 0 ? 3 : 1) && outdegree == indegree);
  MPI_Dist_graph_neighbors(graph, 3, sources, source_weights, 3, destinations, destination_weights);
  int weight_sum = 0;
  for (int i = 0; i < indegree; i++) {
    assert(source_weights[i] >= 10 ? sources[i] == 0 : sources[i] == (rank + 6) % 7);
    assert(destination_weights[i] >= 10 ? destinations[i] == 0 : destinations[i] == (rank + 1) % 7);
    weight_sum += source_weights[i] + destination_weights[i];
  }
  assert(weight_sum == (rank + 6) % 7 + rank + (rank == 0 ? 42 : 0));
  MPI_Comm_free(&graph);
}

/* Rank 0 sends to ranks 2 and 1. */
static void check_adjacent_edges(int has_weights)
{
  const int *no_weights = has_weights ? MPI_WEIGHTS_EMPTY : MPI_UNWEIGHTED, weights[] = {2, 1};
  int is_leaf = rank == 1 || rank == 2, indegree, outdegree, is_weighted;
  MPI_Comm graph;
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, is_leaf, (int[]){0}, has_weights && is_leaf ? &rank : no_weights,
                                 rank == 0 ? 2 : 0, (int[]){2, 1}, has_weights && rank == 0 ? weights : no_weights,
                                 MPI_INFO_NULL, 0, &graph);
  MPI_Dist_graph_neighbors_count(graph, &indegree, &outdegree, &is_weighted);
  assert(indegree == is_leaf && outdegree == (rank == 0 ? 2 : 0) && is_weighted == has_weights);
  int source = -1, destinations[2] = {-1, -1}, destination_weights[2] = {-1, -1};
  MPI_Dist_graph_neighbors(graph, 1, &source, MPI_UNWEIGHTED, 1, destinations, destination_weights);
  assert(source == (is_leaf ? 0 : -1) && HAS_VALUES(destinations, rank == 0 ? 2 : -1, -1));
  assert(HAS_VALUES(destination_weights, has_weights && rank == 0 ? 2 : -1, -1));
  MPI_Comm_free(&graph);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  check_dimensions();
  check_grid();
  check_degenerate_topologies();
  check_edges_of_other_ranks();
  check_adjacent_edges(0);
  check_adjacent_edges(1);
  MPI_Finalize();
  return 0;
}
