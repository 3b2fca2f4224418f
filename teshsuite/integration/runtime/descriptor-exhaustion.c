/* Exhausts the file descriptors in the phase that its argument names, and leaks or misuses an info object. */
#include <dlfcn.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void exhaust_descriptors_if(const char* phase, const char* current_phase)
{
  while (strcmp(phase, current_phase) == 0 && open("/dev/null", O_RDONLY) >= 0)
    continue;
}

static void leak_in_plugins(const char* phase)
{
  enum { PLUGINS = 12 };
  void (*leak[PLUGINS])(void);
  for (int i = 0; i < PLUGINS; i++) {
    char name[32];
    snprintf(name, sizeof name, "./plugin%d.so", i);
    leak[i] = (void (*)(void))dlsym(dlopen(name, RTLD_NOW), "leak");
  }
  exhaust_descriptors_if(phase, "plugins");
  for (int i = 0; i < PLUGINS; i++)
    leak[i]();
}

static void free_twice(const char* phase)
{
  MPI_Info info;
  MPI_Info_create(&info);
  MPI_Info copy = info;
  MPI_Info_free(&info);
  exhaust_descriptors_if(phase, "misuse");
  MPI_Info_free(&copy);
}

int main(int argc, char** argv)
{
  const char* phase = argv[1];
  MPI_Info info;
  exhaust_descriptors_if(phase, "start");
  MPI_Init(&argc, &argv);
  if (strcmp(phase, "plugins") == 0)
    leak_in_plugins(phase);
  else if (strcmp(phase, "misuse") == 0)
    free_twice(phase);
  else
    MPI_Info_create(&info);
  exhaust_descriptors_if(phase, "end");
  for (int descriptor = 3; strcmp(phase, "closes-all") == 0 && descriptor < 1024; descriptor++)
    close(descriptor);
  MPI_Finalize();
  return 0;
}
