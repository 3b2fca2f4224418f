/* Prints its arguments, and what the API counts while it holds one handle. */
#include <mpi.h>
#include <smpi_leaks.h>
#include <stdio.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  for (int i = 1; i < argc; i++)
    printf("<%s>", argv[i]);
  MPI_Info info;
  MPI_Info_create(&info);
  printf(" holds %zu\n", smpi_leaks_count_since(0));
  MPI_Info_free(&info);
  return MPI_Finalize();
}
