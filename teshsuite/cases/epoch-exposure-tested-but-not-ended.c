/* MPI_Win_test fails on rank 0, which then never ends its exposure epoch. */
/* RANKS 2 */
/* OPTIONS --cfg=smpi/send-is-detached-thresh:0 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank, cell = 0, is_complete = 0;
  MPI_Win window;
  MPI_Group group;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_create(&cell, sizeof cell, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_get_group(window, &group);
  MPI_Win_post(group, 0, window); /* EXPECT epoch 1 0 */
  MPI_Win_test(window, &is_complete);
  MPI_Win_start(group, 0, window);
  MPI_Win_complete(window);
  while (rank == 1 && !is_complete)
    MPI_Win_test(window, &is_complete);
  MPI_Group_free(&group);
  MPI_Win_free(&window); /* RELATED */
  MPI_Finalize();
  return 0;
}
