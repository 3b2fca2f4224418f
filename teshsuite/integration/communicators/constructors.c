/* Prints the simulated time after each constructor that SMPI implements correctly, and after a reduction. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

static void report_and_free(const char* name, MPI_Comm* comm)
{
  int rank, sum = -1;
  double creation_time = MPI_Wtime();
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (*comm != MPI_COMM_NULL) {
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, *comm);
    MPI_Comm_free(comm);
  }
  printf("result: %s %d %d %.12f %.12f\n", name, rank, sum, creation_time, MPI_Wtime());
}

int main(int argc, char** argv)
{
  MPI_Comm comm, grid;
  MPI_Group world, group;
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  usleep(rank % 3 * 100);
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  report_and_free("dup", &comm);
  MPI_Comm_split(MPI_COMM_WORLD, rank == 2 ? MPI_UNDEFINED : rank % 2, rank, &comm);
  report_and_free("split", &comm);
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_excl(world, 1, (int[]){1}, &group);
  MPI_Comm_create(MPI_COMM_WORLD, group, &comm);
  report_and_free("create", &comm);
  if (rank != 1) {
    MPI_Comm_create_group(MPI_COMM_WORLD, group, 0, &comm);
    report_and_free("create_group", &comm);
  }
  MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){2, 3}, (int[]){0, 1}, 0, &grid);
  if (grid != MPI_COMM_NULL) {
    MPI_Cart_sub(grid, (int[]){0, 1}, &comm);
    report_and_free("cart_sub", &comm);
  }
  report_and_free("cart", &grid);
  MPI_Group_free(&group);
  MPI_Group_free(&world);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
