/* The target bytes must lie in the attached regions of a dynamic window, and in the target's segment of a shared one.
 */
/* RANKS 2 */
#include <mpi.h>

static int origin[4];

static void access_dynamic_window(int rank)
{
  int memory[16] = {0};
  MPI_Win window;
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_attach(window, memory + 2, 2 * sizeof(int));
  MPI_Win_attach(window, memory + 4, 2 * sizeof(int));
  MPI_Win_attach(window, memory + 10, 6 * sizeof(int));
  MPI_Aint base;
  MPI_Get_address(memory, &base);
  MPI_Bcast(&base, 1, MPI_AINT, 1, MPI_COMM_WORLD);
  MPI_Datatype strided;
  MPI_Type_vector(2, 1, 6, MPI_INT, &strided);
  MPI_Type_commit(&strided);

  MPI_Win_fence(0, window);
  if (rank == 0) {
    MPI_Put(origin, 3, MPI_INT, 1, base + 2 * sizeof(int), 3, MPI_INT, window); /* two adjacent regions */
    MPI_Put(origin, 2, MPI_INT, 1, base + 5 * sizeof(int), 1, strided, window); /* two separate regions */
    MPI_Put(origin, 2, MPI_INT, 1, base + 3 * sizeof(int), 1, strided, window); /* EXPECT buffer-overrun 1 0 */
    MPI_Put(origin, 2, MPI_INT, 1, base + 5 * sizeof(int), 2, MPI_INT, window); /* EXPECT buffer-overrun 1 0 */
    MPI_Put(origin, 1, MPI_INT, 1, 0, 1, MPI_INT, window);                      /* EXPECT buffer-overrun 1 0 */
  }
  MPI_Win_fence(0, window);
  MPI_Win_detach(window, memory + 10);
  MPI_Win_fence(0, window);
  if (rank == 0)
    MPI_Put(origin, 1, MPI_INT, 1, base + 10 * sizeof(int), 1, MPI_INT, window); /* EXPECT buffer-overrun 1 0 */
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  MPI_Type_free(&strided);
}

static void access_shared_window(int rank)
{
  MPI_Comm node;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int* segment;
  MPI_Win window;
  MPI_Win_allocate_shared(4 * sizeof(int), sizeof(int), MPI_INFO_NULL, node, &segment, &window);
  MPI_Win_fence(0, window);
  if (rank == 1) {
    MPI_Put(origin, 1, MPI_INT, 0, 3, 1, MPI_INT, window);
    MPI_Put(origin, 1, MPI_INT, 0, 4, 1, MPI_INT, window); /* EXPECT buffer-overrun 1 1 */
  }
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  MPI_Comm_free(&node);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  access_dynamic_window(rank);
  access_shared_window(rank);
  MPI_Finalize();
  return 0;
}
