/* Leaks one handle that a library created, and passes another to the library to free. */
#include <mpi.h>

int library_create(MPI_Info* info);
int library_free(MPI_Info* info);

int main(int argc, char** argv)
{
  MPI_Info info;
  MPI_Init(&argc, &argv);
  MPI_Info_create(&info);
  library_free(&info);
  library_create(&info);
  MPI_Finalize();
  return 0;
}
