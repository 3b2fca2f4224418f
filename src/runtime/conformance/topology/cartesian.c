#include "runtime/conformance/topology/cartesian.h"

#include "runtime/conformance/communicators/argument_checks.h"
#include "runtime/conformance/communicators/construction.h"
#include "runtime/conformance/topology/balanced_factors.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/objects/topology.h"

/* Returns the difference between the ranks of two neighbours in `dimension`. */
static int get_stride(const struct cartesian_topology* grid, int dimension)
{
  int stride = 1;
  for (int i = dimension + 1; i < grid->dimension_count; i++)
    stride *= grid->extents[i];
  return stride;
}

/* Returns the coordinate that `coordinate` denotes in `dimension`, or -1 if it is outside the grid. */
static int wrap_coordinate(const struct cartesian_topology* grid, int dimension, int64_t coordinate)
{
  int64_t extent = grid->extents[dimension];
  if (grid->periods[dimension])
    return (int)((coordinate % extent + extent) % extent);
  return coordinate >= 0 && coordinate < extent ? (int)coordinate : -1;
}

static int shift_rank(const struct cartesian_topology* grid, int rank, int dimension, int64_t displacement)
{
  int stride = get_stride(grid, dimension);
  int coordinate = rank / stride % grid->extents[dimension];
  int shifted = wrap_coordinate(grid, dimension, coordinate + displacement);
  return shifted >= 0 ? rank + (shifted - coordinate) * stride : MPI_PROC_NULL;
}

/* Stores at most `max_count` coordinates. */
static void compute_coordinates(const struct cartesian_topology* grid, int rank, int max_count, int* coordinates)
{
  for (int i = grid->dimension_count; i-- > 0; rank /= grid->extents[i]) {
    if (i < max_count)
      coordinates[i] = rank % grid->extents[i];
  }
}

/* Gives `communicator` the grid of those dimensions of `source` that are selected, or of all if `is_selected` is
 * nullptr. */
static void attach_grid(struct communicator* communicator, struct cartesian_topology source, const int* is_selected)
{
  size_t capacity = (size_t)source.dimension_count;
  struct topology* topology = communicator->topology = topology_new(MPI_CART, 4 * capacity);
  int* extents = topology->storage;
  int* periods = extents + capacity;
  int* neighbors = periods + capacity;
  int count = 0;
  for (int i = 0; i < source.dimension_count; i++) {
    if (is_selected == nullptr || is_selected[i] != 0) {
      extents[count] = source.extents[i];
      periods[count++] = source.periods[i] != 0;
    }
  }
  topology->cartesian = (struct cartesian_topology){count, extents, periods};
  topology->neighbors = (struct neighbors){2 * count, 2 * count, neighbors, neighbors, true};
  for (int i = 0; i < 2 * count; i++)
    neighbors[i] = shift_rank(&topology->cartesian, communicator->rank, i / 2, i % 2 == 0 ? -1 : 1);
}

/* Validates a grid for the ranks of `parent`, and stores its number of ranks in `*size`. */
static int check_grid(const struct communicator* parent, struct cartesian_topology grid, int* size)
{
  RETURN_IF_ERROR(require_intracommunicator(parent, "the communicator"));
  RETURN_IF_ERROR(require_non_negative(grid.dimension_count, "ndims", MPI_ERR_DIMS));
  RETURN_IF_ERROR(require_array(grid.extents, grid.dimension_count, "dims"));
  RETURN_IF_ERROR(require_array(grid.periods, grid.dimension_count, "periods"));
  int64_t product = 1;
  for (int i = 0; i < grid.dimension_count; i++) {
    if (grid.extents[i] < 0)
      return errors_describe_error(MPI_ERR_DIMS, "dims[%d] is %d, which is negative", i, grid.extents[i]);
    product = MIN(product * grid.extents[i], (int64_t)parent->size + 1);
  }
  *size = (int)product;
  if (product > parent->size)
    return errors_describe_error(MPI_ERR_ARG, "the product of dims exceeds the %d ranks of the communicator",
                                 parent->size);
  return MPI_SUCCESS;
}

static int create_grid(MPI_Comm comm_old, int ndims, const int* dims, const int* periods, [[maybe_unused]] int reorder,
                       MPI_Comm* comm_cart)
{
  const struct communicator* parent = communicator_from_handle(comm_old);
  struct cartesian_topology grid = {ndims, dims, periods};
  int size = 0;
  RETURN_IF_ERROR(check_grid(parent, grid, &size));
  struct communicator* communicator = construction_create_from_first_ranks(parent, size);
  if (communicator != nullptr)
    attach_grid(communicator, grid, nullptr);
  *comm_cart = construction_publish_communicator(communicator, parent);
  return MPI_SUCCESS;
}

static int map_rank(MPI_Comm comm, int ndims, const int* dims, const int* periods, int* newrank)
{
  const struct communicator* parent = communicator_from_handle(comm);
  int size = 0;
  RETURN_IF_ERROR(check_grid(parent, (struct cartesian_topology){ndims, dims, periods}, &size));
  *newrank = parent->rank < size ? parent->rank : MPI_UNDEFINED;
  return MPI_SUCCESS;
}

/* If no dimension remains, each rank is a subgrid of its own. */
static int create_subgrid(MPI_Comm comm, const int* remain_dims, MPI_Comm* newcomm)
{
  const struct topology* topology = nullptr;
  RETURN_IF_ERROR(require_topology(comm, MPI_CART, &topology));
  const struct cartesian_topology* grid = &topology->cartesian;
  RETURN_IF_ERROR(require_array(remain_dims, grid->dimension_count, "remain_dims"));
  const struct communicator* parent = communicator_from_handle(comm);
  int color = 0;
  for (int i = 0; i < grid->dimension_count; i++) {
    if (remain_dims[i] == 0)
      color = color * grid->extents[i] + parent->rank / get_stride(grid, i) % grid->extents[i];
  }
  struct communicator* subgrid = nullptr;
  RETURN_IF_ERROR(construction_split_transport(parent, color, parent->rank, &subgrid));
  attach_grid(subgrid, *grid, remain_dims);
  *newcomm = construction_publish_communicator(subgrid, parent);
  return MPI_SUCCESS;
}

static int get_dimension_count(MPI_Comm comm, int* ndims)
{
  const struct topology* topology = nullptr;
  RETURN_IF_ERROR(require_topology(comm, MPI_CART, &topology));
  *ndims = topology->cartesian.dimension_count;
  return MPI_SUCCESS;
}

static int get_coordinates(MPI_Comm comm, int rank, int maxdims, int* coords)
{
  const struct topology* topology = nullptr;
  RETURN_IF_ERROR(require_topology(comm, MPI_CART, &topology));
  RETURN_IF_ERROR(require_rank(rank, communicator_from_handle(comm)->size, "rank"));
  RETURN_IF_ERROR(require_non_negative(maxdims, "maxdims", MPI_ERR_ARG));
  RETURN_IF_ERROR(require_array(coords, MIN(maxdims, topology->cartesian.dimension_count), "coords"));
  compute_coordinates(&topology->cartesian, rank, maxdims, coords);
  return MPI_SUCCESS;
}

static int get_grid(MPI_Comm comm, int maxdims, int* dims, int* periods, int* coords)
{
  const struct communicator* communicator = communicator_from_handle(comm);
  RETURN_IF_ERROR(get_coordinates(comm, communicator->rank, maxdims, coords));
  const struct cartesian_topology* grid = &communicator->topology->cartesian;
  RETURN_IF_ERROR(copy_output_array(grid->extents, MIN(maxdims, grid->dimension_count), dims, "dims"));
  return copy_output_array(grid->periods, MIN(maxdims, grid->dimension_count), periods, "periods");
}

static int get_rank(MPI_Comm comm, const int* coords, int* rank)
{
  const struct topology* topology = nullptr;
  RETURN_IF_ERROR(require_topology(comm, MPI_CART, &topology));
  const struct cartesian_topology* grid = &topology->cartesian;
  RETURN_IF_ERROR(require_array(coords, grid->dimension_count, "coords"));
  int result = 0;
  for (int i = 0; i < grid->dimension_count; i++) {
    int coordinate = wrap_coordinate(grid, i, coords[i]);
    if (coordinate < 0)
      return errors_describe_error(MPI_ERR_ARG, "coords[%d] is %d, but that dimension has %d ranks and is not periodic",
                                   i, coords[i], grid->extents[i]);
    result = result * grid->extents[i] + coordinate;
  }
  *rank = result;
  return MPI_SUCCESS;
}

static int get_shifted_ranks(MPI_Comm comm, int direction, int disp, int* rank_source, int* rank_dest)
{
  const struct topology* topology = nullptr;
  RETURN_IF_ERROR(require_topology(comm, MPI_CART, &topology));
  const struct cartesian_topology* grid = &topology->cartesian;
  if (direction < 0 || direction >= grid->dimension_count)
    return errors_describe_error(grid->dimension_count == 0 ? MPI_ERR_TOPOLOGY : MPI_ERR_ARG,
                                 "direction is %d, but comm has %d dimensions", direction, grid->dimension_count);
  int rank = communicator_from_handle(comm)->rank;
  *rank_source = shift_rank(grid, rank, direction, -(int64_t)disp);
  *rank_dest = shift_rank(grid, rank, direction, disp);
  return MPI_SUCCESS;
}

static int complete_extents(int nnodes, int ndims, int* dims)
{
  RETURN_IF_ERROR(require_non_negative(ndims, "ndims", MPI_ERR_DIMS));
  RETURN_IF_ERROR(require_array(dims, ndims, "dims"));
  if (nnodes < 1)
    return errors_describe_error(MPI_ERR_DIMS, "nnodes is %d, which is not positive", nnodes);
  int remainder = nnodes;
  int free_count = 0;
  for (int i = 0; i < ndims; i++) {
    if (dims[i] < 0 || (dims[i] > 0 && remainder % dims[i] != 0))
      return errors_describe_error(MPI_ERR_DIMS, "dims[%d] is %d, so the product of dims cannot be nnodes, %d", i,
                                   dims[i], nnodes);
    remainder /= MAX(dims[i], 1);
    free_count += dims[i] == 0;
  }
  if (free_count == 0)
    return remainder == 1 ? MPI_SUCCESS
                          : errors_describe_error(MPI_ERR_DIMS, "the product of dims is %d, but nnodes is %d",
                                                  nnodes / remainder, nnodes);
  g_autofree int* factors = g_new(int, free_count);
  balanced_factors_compute(remainder, free_count, factors);
  for (int i = 0, used_count = 0; i < ndims; i++) {
    if (dims[i] == 0)
      dims[i] = factors[used_count++];
  }
  return MPI_SUCCESS;
}

void cartesian_install_implementations(void)
{
  PIPELINE_IMPLEMENT(Cart_create, create_grid);
  PIPELINE_IMPLEMENT(Cart_map, map_rank);
  PIPELINE_IMPLEMENT(Cart_sub, create_subgrid);
  PIPELINE_IMPLEMENT(Cartdim_get, get_dimension_count);
  PIPELINE_IMPLEMENT(Cart_coords, get_coordinates);
  PIPELINE_IMPLEMENT(Cart_get, get_grid);
  PIPELINE_IMPLEMENT(Cart_rank, get_rank);
  PIPELINE_IMPLEMENT(Cart_shift, get_shifted_ranks);
  PIPELINE_IMPLEMENT(Dims_create, complete_extents);
}
