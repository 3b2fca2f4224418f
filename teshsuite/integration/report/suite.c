/* A test of library.c. Its argument is a number of calls, or the name of a termination scenario. */
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

void library_open(int times);

int main(int argc, char** argv)
{
  if (strcmp(argv[1], "serial") == 0)
    return strdup("leaked") != NULL && argc > 2;
  MPI_Init(&argc, &argv);
  if (strcmp(argv[1], "killed") == 0)
    raise(SIGKILL);
  if (strcmp(argv[1], "stuck") == 0)
    MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  library_open((int)strtol(argv[1], NULL, 10));
  return MPI_Finalize();
}
