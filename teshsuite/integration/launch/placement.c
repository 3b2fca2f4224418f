/* Rank 0 prints the host of each rank, the variable GREETING, and the name of its working directory. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char** argv)
{
  static char hosts[8][MPI_MAX_PROCESSOR_NAME];
  char host[MPI_MAX_PROCESSOR_NAME] = "";
  char directory[4096];
  int rank = 0;
  int size = 0;
  int length = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Get_processor_name(host, &length);
  MPI_Gather(host, sizeof host, MPI_CHAR, hosts, sizeof host, MPI_CHAR, 0, MPI_COMM_WORLD);
  if (rank == 0 && getcwd(directory, sizeof directory) != NULL) {
    for (int i = 0; i < size; i++)
      printf("%s ", hosts[i]);
    printf("| %s | %s\n", getenv("GREETING") != NULL ? getenv("GREETING") : "", strrchr(directory, '/') + 1);
    fflush(stdout);
  }
  return MPI_Finalize();
}
