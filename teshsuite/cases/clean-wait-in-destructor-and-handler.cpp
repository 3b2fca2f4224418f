// Correct code: a destructor and an exception handler complete sends of locals that are still in scope.
// RANKS 2
// WATCHED
#include <mpi.h>

struct request_guard {
  MPI_Request request = MPI_REQUEST_NULL;
  ~request_guard() { MPI_Wait(&request, MPI_STATUS_IGNORE); }
};

__attribute__((noipa)) static void throw_if(bool condition)
{
  if (condition)
    throw 1;
}

__attribute__((noipa)) static void send_with_guard(bool throws)
{
  int value = 0;
  request_guard guard;
  MPI_Isend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &guard.request);
  throw_if(throws);
}

__attribute__((noipa)) static void send_with_handler()
{
  int value = 0;
  MPI_Request request;
  MPI_Isend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
  try {
    send_with_guard(false);
    send_with_guard(true);
  } catch (int) {
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank, value;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0)
    send_with_handler();
  for (int index = 0; rank == 1 && index < 3; index++)
    MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
