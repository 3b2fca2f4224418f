/* SMPI destroys rank 0's requests one by one during its wait, and reuses their addresses for requests of rank 1,
 * which MPI_Testany then skips. They are live when rank 0's wait returns. */
/* RANKS 2 */
#include <mpi.h>
#include <unistd.h>

enum { COUNT = 16 };

static void wait_for_all(int* values)
{
  MPI_Request requests[COUNT];
  for (int i = 0; i < COUNT; i++)
    MPI_Ibcast(&values[i], 1, MPI_INT, 1, MPI_COMM_WORLD, &requests[i]);
  MPI_Waitall(COUNT, requests, MPI_STATUSES_IGNORE);
  for (int i = 0; i < COUNT; i++)
    MPI_Recv(values, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void broadcast_value(int* value)
{
  MPI_Request request;
  MPI_Ibcast(value, 1, MPI_INT, 1, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void send_in_between(int* values)
{
  int index = 0, flag = 0;
  MPI_Request requests[COUNT];
  for (int i = 1; i < COUNT; i++)
    broadcast_value(values);
  sleep(1);
  for (int i = 0; i < COUNT; i++)
    MPI_Isend(values, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[i]);
  MPI_Testany(COUNT, requests, &index, &flag, MPI_STATUS_IGNORE);
  broadcast_value(values);
  sleep(1);
  MPI_Waitall(COUNT, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char** argv)
{
  int rank = 0, values[COUNT] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0)
    wait_for_all(values);
  else
    send_in_between(values);
  return MPI_Finalize();
}
