/* No rank modifies its own send buffer, but SMPI folds the buffers of all ranks onto the same memory. */
/* RANKS 4 */
#include <mpi.h>
#include <stdlib.h>

#ifndef SMPI_SHARED_MALLOC
#define SMPI_SHARED_MALLOC(size) malloc(size)
#define SMPI_SHARED_FREE(data) free(data)
#endif

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  enum { COUNT = 1 << 19 };
  int* data = SMPI_SHARED_MALLOC(COUNT * sizeof(int));
  MPI_Request request = MPI_REQUEST_NULL;

  if (rank == 0) {
    data[0] = 1;
    MPI_Isend(data, COUNT, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 2)
    data[0] = 2;
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1)
    MPI_Recv(data, COUNT, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  SMPI_SHARED_FREE(data);

  MPI_Finalize();
  return 0;
}
