/* Queries the API about rank 1's handles, while rank 0 holds others. */
#include <mpi.h>
#include <smpi_leaks.h>
#include <stdio.h>

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Info before;
  MPI_Info kept;
  MPI_Info ignored;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Info_create(&before);
  smpi_leaks_mark_t mark = smpi_leaks_mark();
  MPI_Barrier(MPI_COMM_WORLD);

  smpi_leaks_disable();
  smpi_leaks_disable();
  smpi_leaks_enable();
  MPI_Info_create(&ignored);
  smpi_leaks_enable();
  MPI_Info_create(&kept);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) {
    size_t reported = smpi_leaks_report_since(mark);
    fprintf(stderr, "%zu since the mark, %zu since the start\n", reported, smpi_leaks_count_since(0));
  }
  MPI_Info_free(&kept);
  MPI_Info_free(&before);
  MPI_Finalize();
  return (int)smpi_leaks_count_since(mark);
}
