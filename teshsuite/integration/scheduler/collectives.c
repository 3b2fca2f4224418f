/* Two ranks make the collective call that the first argument names. With a second argument, rank 0 makes it before a
 * send, and rank 1 after the matching receive. Handles are left unfreed. */
#include <mpi.h>
#include <string.h>

static int rank;
static MPI_Comm comm, intercomm, spare_comm, new_comm;
static MPI_Group group;
static MPI_Info info;
static MPI_Win window, new_window;
static MPI_File file, new_file;

#define CALL(function, ...)                                                                                            \
  if (strcmp(name, #function) == 0)                                                                                    \
  return MPI_##function(__VA_ARGS__)

#define START(function, ...)                                                                                           \
  if (strcmp(name, #function) == 0)                                                                                    \
  return MPI_##function(__VA_ARGS__, &request) || MPI_Wait(&request, MPI_STATUS_IGNORE)

#define CALL_OR_SPLIT(function, ...)                                                                                   \
  CALL(function, __VA_ARGS__, &status);                                                                                \
  if (strcmp(name, #function "_begin") == 0 || strcmp(name, #function "_end") == 0)                                    \
  return MPI_##function##_begin(__VA_ARGS__) || MPI_##function##_end(file, out, &status)

#define CALL_OR_START_ACCESS(blocking, nonblocking, ...)                                                               \
  CALL_OR_SPLIT(blocking, __VA_ARGS__);                                                                                \
  START(nonblocking, __VA_ARGS__)

#define CALL_OR_START(blocking, nonblocking, ...)                                                                      \
  CALL(blocking, __VA_ARGS__);                                                                                         \
  START(nonblocking, __VA_ARGS__)

static int call_collective(const char* name)
{
  static int in[2], out[2], counts[] = {1, 1}, displacements[] = {0, 1}, offsets[] = {0, sizeof(int)};
  static const MPI_Aint wide_offsets[] = {0, sizeof(int)};
  MPI_Datatype types[] = {MPI_INT, MPI_INT};
  MPI_Request request;
  MPI_Status status;
  void* base;
  CALL_OR_START(Barrier, Ibarrier, comm);
  CALL_OR_START(Bcast, Ibcast, out, 1, MPI_INT, 0, comm);
  CALL_OR_START(Gather, Igather, in, 1, MPI_INT, out, 1, MPI_INT, 1, comm);
  CALL_OR_START(Gatherv, Igatherv, in, 1, MPI_INT, out, counts, displacements, MPI_INT, 1, comm);
  CALL_OR_START(Scatter, Iscatter, in, 1, MPI_INT, out, 1, MPI_INT, 0, comm);
  CALL_OR_START(Scatterv, Iscatterv, in, counts, displacements, MPI_INT, out, 1, MPI_INT, 0, comm);
  CALL_OR_START(Allgather, Iallgather, in, 1, MPI_INT, out, 1, MPI_INT, comm);
  CALL_OR_START(Allgatherv, Iallgatherv, in, 1, MPI_INT, out, counts, displacements, MPI_INT, comm);
  CALL_OR_START(Alltoall, Ialltoall, in, 1, MPI_INT, out, 1, MPI_INT, comm);
  CALL_OR_START(Alltoallv, Ialltoallv, in, counts, displacements, MPI_INT, out, counts, displacements, MPI_INT, comm);
  CALL_OR_START(Alltoallw, Ialltoallw, in, counts, offsets, types, out, counts, offsets, types, comm);
  CALL_OR_START(Reduce, Ireduce, in, out, 1, MPI_INT, MPI_SUM, 1, comm);
  CALL_OR_START(Allreduce, Iallreduce, in, out, 1, MPI_INT, MPI_SUM, comm);
  CALL_OR_START(Scan, Iscan, in, out, 1, MPI_INT, MPI_SUM, comm);
  CALL_OR_START(Exscan, Iexscan, in, out, 1, MPI_INT, MPI_SUM, comm);
  CALL_OR_START(Reduce_scatter, Ireduce_scatter, in, out, counts, MPI_INT, MPI_SUM, comm);
  CALL_OR_START(Reduce_scatter_block, Ireduce_scatter_block, in, out, 1, MPI_INT, MPI_SUM, comm);
  CALL_OR_START(Neighbor_allgather, Ineighbor_allgather, in, 1, MPI_INT, out, 1, MPI_INT, comm);
  CALL_OR_START(Neighbor_allgatherv, Ineighbor_allgatherv, in, 1, MPI_INT, out, counts, displacements, MPI_INT, comm);
  CALL_OR_START(Neighbor_alltoall, Ineighbor_alltoall, in, 1, MPI_INT, out, 1, MPI_INT, comm);
  CALL_OR_START(Neighbor_alltoallv, Ineighbor_alltoallv, in, counts, displacements, MPI_INT, out, counts, displacements,
                MPI_INT, comm);
  CALL_OR_START(Neighbor_alltoallw, Ineighbor_alltoallw, in, counts, wide_offsets, types, out, counts, wide_offsets,
                types, comm);
  START(Comm_idup, comm, &new_comm);
  CALL(Intercomm_create, MPI_COMM_SELF, 0, comm, 1 - rank, 7, &new_comm);
  CALL(Intercomm_merge, intercomm, rank, &new_comm);
  CALL(Graph_create, comm, 2, (int[]){1, 2}, (int[]){1, 0}, 0, &new_comm);
  CALL(Dist_graph_create, comm, 0, in, in, in, in, MPI_INFO_NULL, 0, &new_comm);
  CALL(Dist_graph_create_adjacent, comm, 0, in, in, 0, in, in, MPI_INFO_NULL, 0, &new_comm);
  CALL(Comm_dup, comm, &new_comm);
  CALL(Comm_dup_with_info, comm, info, &new_comm);
  CALL(Comm_create, comm, group, &new_comm);
  CALL(Comm_create_group, comm, group, 7, &new_comm);
  CALL(Comm_split, comm, 0, 0, &new_comm);
  CALL(Comm_split_type, comm, MPI_COMM_TYPE_SHARED, 0, info, &new_comm);
  CALL(Comm_set_info, comm, info);
  CALL(Comm_free, &spare_comm);
  CALL(Comm_disconnect, &spare_comm);
  CALL(Cart_create, comm, 1, (int[]){2}, (int[]){0}, 0, &new_comm);
  CALL(Cart_sub, comm, (int[]){1}, &new_comm);
  CALL(Win_create, out, sizeof out, 1, MPI_INFO_NULL, comm, &new_window);
  CALL(Win_allocate, 4, 1, MPI_INFO_NULL, comm, &base, &new_window);
  CALL(Win_allocate_shared, 4, 1, MPI_INFO_NULL, comm, &base, &new_window);
  CALL(Win_create_dynamic, MPI_INFO_NULL, comm, &new_window);
  CALL(Win_set_info, window, info);
  CALL(Win_fence, MPI_MODE_NOPRECEDE | MPI_MODE_NOSUCCEED, window);
  CALL(Win_free, &window);
  CALL(File_open, comm, "other", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &new_file);
  CALL(File_close, &file);
  CALL(File_set_view, file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
  CALL(File_set_info, file, info);
  CALL(File_set_size, file, 64);
  CALL(File_set_atomicity, file, 1);
  CALL(File_sync, file);
  CALL(File_seek_shared, file, 0, MPI_SEEK_SET);
  CALL(File_preallocate, file, 64);
  CALL_OR_START_ACCESS(File_read_all, File_iread_all, file, out, 1, MPI_INT);
  CALL_OR_START_ACCESS(File_read_at_all, File_iread_at_all, file, 0, out, 1, MPI_INT);
  CALL_OR_SPLIT(File_read_ordered, file, out, 1, MPI_INT);
  CALL_OR_START_ACCESS(File_write_all, File_iwrite_all, file, out, 1, MPI_INT);
  CALL_OR_START_ACCESS(File_write_at_all, File_iwrite_at_all, file, 0, out, 1, MPI_INT);
  CALL_OR_SPLIT(File_write_ordered, file, out, 1, MPI_INT);
  return MPI_ERR_ARG;
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){0}, 0, &comm);
  MPI_Comm_dup(MPI_COMM_WORLD, &spare_comm);
  MPI_Intercomm_create(MPI_COMM_SELF, 0, comm, 1 - rank, 7, &intercomm);
  MPI_Comm_group(comm, &group);
  MPI_Info_create(&info);
  MPI_Win_create_dynamic(MPI_INFO_NULL, comm, &window);
  MPI_File_open(comm, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  if (argc > 2 && rank == 1)
    MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  int error = call_collective(argv[1]);
  if (argc > 2 && rank == 0)
    MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  return error;
}
