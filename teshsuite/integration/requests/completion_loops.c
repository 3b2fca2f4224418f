/* Two ranks complete persistent requests in loops. Rank 0 prints how much the heap grows for each transfer. */
#include <malloc.h>
#include <mpi.h>
#include <stdio.h>

enum { MAX_REQUEST_COUNT = 200, TRANSFER_COUNT = 4000 };

static void complete_with_waitsome(int count, MPI_Request* requests)
{
  int indices[MAX_REQUEST_COUNT];
  for (int complete_count = 0; complete_count != MPI_UNDEFINED;)
    MPI_Waitsome(count, requests, &complete_count, indices, MPI_STATUSES_IGNORE);
}

static void complete_with_testall(int count, MPI_Request* requests)
{
  for (int flag = 0; !flag;)
    MPI_Testall(count, requests, &flag, MPI_STATUSES_IGNORE);
}

/* The first of two rounds lets all tables and pools reach their size. */
static void measure_growth(int rank, int count, void (*complete_requests)(int count, MPI_Request* requests))
{
  int values[MAX_REQUEST_COUNT] = {0};
  MPI_Request requests[MAX_REQUEST_COUNT];
  for (int i = 0; i < count; i += 2) {
    MPI_Send_init(&values[i], 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[i]);
    MPI_Recv_init(&values[i + 1], 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[i + 1]);
  }
  long initial_bytes = 0;
  for (int round = 0; round < 2; round++) {
    initial_bytes = (long)mallinfo2().uordblks;
    for (int i = 0; i < TRANSFER_COUNT; i += count) {
      MPI_Startall(count, requests);
      complete_requests(count, requests);
    }
  }
  if (rank == 0)
    printf("growth: %ld bytes\n", ((long)mallinfo2().uordblks - initial_bytes) / TRANSFER_COUNT);
  for (int i = 0; i < count; i++)
    MPI_Request_free(&requests[i]);
  MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  measure_growth(rank, 2, complete_with_waitsome);
  measure_growth(rank, MAX_REQUEST_COUNT, complete_with_testall);
  MPI_Finalize();
  return 0;
}
