/* The argument names a fault: "overflow" and "leak" are for the sanitizers, and "info" is for the module. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static void use_heap(const char* fault)
{
  char* block = malloc(8);
  block[strcmp(fault, "overflow") == 0 ? 8 : 0] = 1; /* NOLINT(clang-analyzer-security.ArrayBound): on purpose */
  if (strcmp(fault, "leak") != 0)
    free(block);
} /* NOLINT(clang-analyzer-unix.Malloc) */

int main(int argc, char** argv)
{
  MPI_Info info;
  MPI_Request request;
  int rank = 0;
  int received = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Irecv(&received, 1, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, &request);
  MPI_Send(&rank, 1, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  for (int i = 0; i < 10; i++)
    use_heap(argv[1]);
  MPI_Info_create(&info);
  if (strcmp(argv[1], "info") != 0)
    MPI_Info_free(&info);
  MPI_Finalize();
  return 0;
}
