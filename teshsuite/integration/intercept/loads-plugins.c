/* Loads each plugin by the program's own search path, leaks a handle in it, and unloads it. */
#include <dlfcn.h>
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Info info;
  MPI_Init(&argc, &argv);
  for (int i = 1; i < argc; i++) {
    void* plugin = dlopen(argv[i], RTLD_LAZY);
    ((int (*)(MPI_Info*))dlsym(plugin, "library_create"))(&info);
    dlclose(plugin);
  }
  MPI_Finalize();
  return 0;
}
