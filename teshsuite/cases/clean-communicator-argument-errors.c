/* Invalid arguments of group, communicator and topology calls return their error class, and create nothing. */
/* RANKS 4 */
/* CONFIGURATIONS plain wrapper-optimised */
#include <assert.h>
#include <limits.h>
#include <mpi.h>
#include <stddef.h>

static int get_error_class(int error_code)
{
  int error_class;
  MPI_Error_class(error_code, &error_class);
  return error_class;
}
#define CHECK_ERROR(error_class, call) assert(get_error_class(call) == (error_class))

static void check_groups(MPI_Group world)
{
  MPI_Group group;
  int result;
  CHECK_ERROR(MPI_ERR_RANK, MPI_Group_incl(world, 1, (int[]){4}, &group));
  CHECK_ERROR(MPI_ERR_RANK, MPI_Group_incl(world, 2, (int[]){1, 1}, &group));
  CHECK_ERROR(MPI_ERR_RANK, MPI_Group_excl(world, 1, (int[]){-1}, &group));
  CHECK_ERROR(MPI_ERR_ARG, MPI_Group_excl(world, -1, (int[]){0}, &group));
  CHECK_ERROR(MPI_ERR_ARG, MPI_Group_incl(world, 1, NULL, &group));
  CHECK_ERROR(MPI_ERR_ARG, MPI_Group_incl(world, 1, (int[]){0}, NULL));
  CHECK_ERROR(MPI_ERR_ARG, MPI_Group_range_incl(world, 1, (int[][3]){{0, 3, 0}}, &group));
  CHECK_ERROR(MPI_ERR_ARG, MPI_Group_range_incl(world, 1, (int[][3]){{3, 0, 1}}, &group));
  CHECK_ERROR(MPI_ERR_RANK, MPI_Group_range_excl(world, 1, (int[][3]){{0, INT_MAX, 1}}, &group));
  CHECK_ERROR(MPI_ERR_RANK, MPI_Group_translate_ranks(world, 1, (int[]){4}, world, &result));
  CHECK_ERROR(MPI_ERR_GROUP, MPI_Group_size(MPI_GROUP_NULL, &result));
}

static void check_communicators(MPI_Group world, int rank)
{
  MPI_Comm half, inter, comm;
  int result;
  CHECK_ERROR(MPI_ERR_ARG, MPI_Comm_rank(MPI_COMM_WORLD, NULL));
  CHECK_ERROR(MPI_ERR_ARG, MPI_Comm_dup(MPI_COMM_WORLD, NULL));
  CHECK_ERROR(MPI_ERR_ARG, MPI_Comm_split(MPI_COMM_WORLD, -1, 0, &comm));
  CHECK_ERROR(MPI_ERR_ARG, MPI_Comm_split_type(MPI_COMM_WORLD, 99, 0, MPI_INFO_NULL, &comm));
  CHECK_ERROR(MPI_ERR_TAG, MPI_Comm_create_group(MPI_COMM_WORLD, world, -1, &comm));
  CHECK_ERROR(MPI_ERR_COMM, MPI_Comm_remote_size(MPI_COMM_WORLD, &result));
  CHECK_ERROR(MPI_ERR_COMM, MPI_Intercomm_merge(MPI_COMM_WORLD, 0, &comm));
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
  CHECK_ERROR(MPI_ERR_GROUP, MPI_Comm_create(half, world, &comm));
  CHECK_ERROR(MPI_ERR_RANK, MPI_Intercomm_create(half, 2, MPI_COMM_WORLD, 0, 0, &inter));
  CHECK_ERROR(MPI_ERR_RANK, MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 4, 0, &inter));
  CHECK_ERROR(MPI_ERR_COMM, MPI_Intercomm_create(half, 0, MPI_COMM_NULL, 0, 0, &inter));
  CHECK_ERROR(MPI_ERR_TAG, MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, rank % 2, &inter));
  CHECK_ERROR(MPI_ERR_COMM, MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank % 2, 0, &inter));
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 0, &inter);
  CHECK_ERROR(MPI_ERR_COMM, MPI_Cart_create(inter, 1, (int[]){2}, (int[]){0}, 0, &comm));
  CHECK_ERROR(MPI_ERR_COMM, MPI_Comm_create_group(inter, world, 0, &comm));
  MPI_Comm_free(&inter);
  MPI_Comm_free(&half);
}

static void check_topologies(void)
{
  const int zeros[2] = {0}, ones[2] = {1, 1};
  MPI_Comm grid, comm;
  int first, second, coords[2];
  CHECK_ERROR(MPI_ERR_DIMS, MPI_Dims_create(7, 2, (int[]){0, 2}));
  CHECK_ERROR(MPI_ERR_DIMS, MPI_Dims_create(8, 2, (int[]){4, 4}));
  CHECK_ERROR(MPI_ERR_DIMS, MPI_Dims_create(8, 2, (int[]){2, 2}));
  CHECK_ERROR(MPI_ERR_DIMS, MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){-2, -2}, zeros, 0, &grid));
  CHECK_ERROR(MPI_ERR_ARG, MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){1 << 16, 1 << 16}, zeros, 0, &grid));
  CHECK_ERROR(MPI_ERR_TOPOLOGY, MPI_Cartdim_get(MPI_COMM_WORLD, &first));
  MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){2, 2}, zeros, 0, &grid);
  CHECK_ERROR(MPI_ERR_ARG, MPI_Cart_rank(grid, (int[]){0, 2}, &first));
  CHECK_ERROR(MPI_ERR_ARG, MPI_Cart_shift(grid, 2, 1, &first, &second));
  CHECK_ERROR(MPI_ERR_ARG, MPI_Cart_sub(grid, NULL, &comm));
  CHECK_ERROR(MPI_ERR_RANK, MPI_Cart_coords(grid, 4, 2, coords));
  CHECK_ERROR(MPI_ERR_TOPOLOGY, MPI_Graphdims_get(grid, &first, &second));
  MPI_Comm_free(&grid);
  CHECK_ERROR(MPI_ERR_ARG, MPI_Graph_create(MPI_COMM_WORLD, 5, (int[5]){0}, zeros, 0, &comm));
  CHECK_ERROR(MPI_ERR_ARG, MPI_Graph_create(MPI_COMM_WORLD, 2, (int[]){2, 1}, zeros, 0, &comm));
  CHECK_ERROR(MPI_ERR_RANK, MPI_Graph_map(MPI_COMM_WORLD, 2, (int[]){1, 2}, (int[]){1, 2}, &first));
  CHECK_ERROR(MPI_ERR_RANK,
              MPI_Dist_graph_create(MPI_COMM_WORLD, 1, zeros, ones, (int[]){4}, ones, MPI_INFO_NULL, 0, &comm));
  CHECK_ERROR(MPI_ERR_ARG,
              MPI_Dist_graph_create(MPI_COMM_WORLD, 1, zeros, ones, ones, (int[]){-1}, MPI_INFO_NULL, 0, &comm));
  CHECK_ERROR(MPI_ERR_ARG, MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, zeros, MPI_WEIGHTS_EMPTY, 0, zeros, ones,
                                                          MPI_INFO_NULL, 0, &comm));
}

int main(int argc, char** argv)
{
  MPI_Group world;
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  check_groups(world);
  check_communicators(world, rank);
  check_topologies();
  MPI_Group_free(&world);
  MPI_Finalize();
  return 0;
}
