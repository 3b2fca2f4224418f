/* Loads a plugin by a relative path, and changes the working directory before the plugin's first call. */
#include <dlfcn.h>
#include <mpi.h>
#include <unistd.h>

int main(int argc, char** argv)
{
  MPI_Info info;
  MPI_Init(&argc, &argv);
  int (*make)(MPI_Info*) = (int (*)(MPI_Info*))dlsym(dlopen("./plugin.so", RTLD_NOW), "library_create");
  MPI_Barrier(MPI_COMM_WORLD);
  if (chdir("/") == 0)
    make(&info);
  MPI_Finalize();
  return 0;
}
