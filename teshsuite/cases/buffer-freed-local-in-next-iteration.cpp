// Each operation is completed before the declaration of its buffer: in the next iteration of a loop, and in the next
// call of a function that may be inlined.
// RANKS 2
// WATCHED
#include <array>
#include <mpi.h>

constexpr int step_count = 3;

static void send_step(int step, MPI_Request* request)
{
  MPI_Wait(request, MPI_STATUS_IGNORE);
  std::array<int, 8> values{step};
  if (step < step_count)
    MPI_Isend(values.data(), 8, MPI_INT, 1, 0, MPI_COMM_WORLD, request); // EXPECT buffer-freed 3 0
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Request request = MPI_REQUEST_NULL;
  for (int step = 0; rank == 0 && step <= step_count; step++)
    send_step(step, &request);
  for (int step = 0; rank == 1 && step <= step_count; step++) {
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    int values[8];
    if (step < step_count)
      MPI_Irecv(values, 8, MPI_INT, 0, 0, MPI_COMM_WORLD, &request); // EXPECT buffer-freed 3 1
  }
  MPI_Finalize();
  return 0;
}
