/* send_step returns while the send of its local array is pending, and its next invocation completes that send. */
/* RANKS 2 */
/* WATCHED */
#include <mpi.h>

enum { STEP_COUNT = 5 };

__attribute__((noipa)) static void send_step(int step, MPI_Request* request)
{
  MPI_Wait(request, MPI_STATUS_IGNORE);
  double values[8] = {step};
  if (step < STEP_COUNT)
    MPI_Isend(values, 8, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, request); /* EXPECT buffer-freed 5 0 */
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double received[8];
  MPI_Request request = MPI_REQUEST_NULL;
  for (int step = 0; step <= STEP_COUNT; step++) {
    if (rank == 0)
      send_step(step, &request);
    else if (step < STEP_COUNT)
      MPI_Recv(received, 8, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
  return 0;
}
