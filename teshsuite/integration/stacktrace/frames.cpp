// Handles are created in inlined functions, through tail calls, in a callback, and below a library's frames.
#include <cstdlib>
#include <mpi.h>

namespace mesh
{
static MPI_Info info;
static volatile bool fast;

template <typename Cell> struct Grid {
  __attribute__((always_inline)) void create_datatype() { MPI_Info_create(&info); }
};

__attribute__((noinline)) int tail_call(MPI_Group* group)
{
  return MPI_Comm_group(MPI_COMM_WORLD, group);
}

__attribute__((noinline)) int tail_call_twice(MPI_Group* group)
{
  fast = true;
  return tail_call(group);
}

__attribute__((noinline)) int tail_call_in_branches(MPI_Datatype* type)
{
  if (fast)
    return MPI_Type_dup(MPI_INT, type);
  return MPI_Type_contiguous(2, MPI_INT, type);
}

int delete_attribute(MPI_Comm /*comm*/, int /*keyval*/, void* /*value*/, void* /*state*/)
{
  MPI_Info created;
  MPI_Info_create(&created);
  return MPI_SUCCESS;
}

int compare_elements(const void* /*one*/, const void* /*other*/)
{
  void* memory = nullptr;
  MPI_Alloc_mem(1, MPI_INFO_NULL, &memory);
  return 0;
}
} // namespace mesh

int main(int argc, char** argv)
{
  MPI_Group group;
  MPI_Datatype type;
  MPI_Comm comm;
  int keyval = 0;
  int pair[2] = {0, 0};
  MPI_Init(&argc, &argv);
  mesh::Grid<double>().create_datatype();
  mesh::tail_call_twice(&group);
  mesh::tail_call_in_branches(&type);
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, mesh::delete_attribute, &keyval, nullptr);
  MPI_Comm_set_attr(comm, keyval, nullptr);
  MPI_Comm_free(&comm);
  MPI_Comm_free_keyval(&keyval);
  std::qsort(pair, 2, sizeof(int), mesh::compare_elements);
  MPI_Finalize();
  return 0;
}
