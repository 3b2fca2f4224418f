/* Rank 1 terminates as argv[1] selects, with the status argv[2]. The other ranks finalize later, and return 0. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char** argv)
{
  int rank;
  int status = atoi(argv[2]);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank != 1) {
    sleep(1);
    return MPI_Finalize();
  }
  if (strcmp(argv[1], "no-finalize") != 0)
    MPI_Finalize();
  if (strcmp(argv[1], "exit") == 0)
    exit(status);
  if (strcmp(argv[1], "_exit") == 0)
    _exit(status);
  return status;
}
