/* The send buffer is unmapped before the wait, and the module's read of it must not crash the run. */
/* RANKS 4 */
#include <mpi.h>
#include <sys/mman.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int in = 0;
  MPI_Request request;
  int* page = mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  MPI_Isend(page, 1, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, &request); /* RELATED */
  MPI_Recv(&in, 1, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  munmap(page, sizeof(int)); /* EXPECT buffer-freed 4 0-3 */
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Finalize();
  return 0;
}
