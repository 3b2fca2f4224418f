/* The length of a message above 4 GiB reaches each kind of status. */
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>

/* A folded buffer needs little memory, and SMPI does not copy it. */
enum { COUNT = 600000000 };

static void check_count(const MPI_Status* status)
{
  int count, is_cancelled;
  MPI_Get_count(status, MPI_DOUBLE, &count);
  MPI_Test_cancelled(status, &is_cancelled);
  assert(count == COUNT && !is_cancelled);
}

int main(int argc, char** argv)
{
  int rank;
  MPI_Request request;
  MPI_Status status;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double* buffer = SMPI_SHARED_MALLOC((COUNT + 1) * sizeof(double));
  if (rank == 0) {
    MPI_Ssend(buffer, COUNT, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    MPI_Ssend(buffer, COUNT, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
  } else {
    MPI_Probe(0, 0, MPI_COMM_WORLD, &status);
    check_count(&status);
    MPI_Recv(buffer, COUNT + 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &status);
    check_count(&status);
    MPI_Irecv(buffer, COUNT + 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, &status);
    check_count(&status);
  }
  SMPI_SHARED_FREE(buffer);
  MPI_Finalize();
  return 0;
}
