/* Uses each point-to-point call in a way that SMPI runs correctly, and prints the simulated time after each step. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
enum { MAX_COUNT = 40000, PAIR_COUNT = 3, REQUEST_COUNT = 2 * PAIR_COUNT };

static int rank, size, next, previous;
static int sent[MAX_COUNT], received[PAIR_COUNT][MAX_COUNT];
static char attached[4 * sizeof sent];
static MPI_Request requests[REQUEST_COUNT];
static MPI_Status statuses[REQUEST_COUNT];

static void print_time(const char* step, int value)
{
  printf("result: %d %s %d %.9f\n", rank, step, value, MPI_Wtime());
}

static void post_transfers(int count, int is_synchronous)
{
  usleep(300 * rank);
  for (int i = 0; i < PAIR_COUNT; i++) {
    MPI_Irecv(received[i], count, MPI_INT, i == 1 ? MPI_ANY_SOURCE : previous, i, WORLD, &requests[2L * i]);
    (is_synchronous ? MPI_Issend : MPI_Isend)(sent, count >> i, MPI_INT, next, i, WORLD, &requests[2 * i + 1]);
  }
}

static void run_completion_calls(int count)
{
  int flag = 0, index = 0, indices[REQUEST_COUNT], poll_count = 0;
  post_transfers(count, 0);
  MPI_Waitall(REQUEST_COUNT, requests, statuses);
  print_time("Waitall", count);
  post_transfers(count, 0);
  for (int i = 0; i < REQUEST_COUNT; i++) {
    MPI_Waitany(REQUEST_COUNT, requests, &index, statuses);
    print_time("Waitany", index);
  }
  post_transfers(count, 0);
  for (index = 0; index != MPI_UNDEFINED; print_time("Waitsome", index))
    MPI_Waitsome(REQUEST_COUNT, requests, &index, indices, statuses);
  post_transfers(count, 0);
  for (index = 0; index != MPI_UNDEFINED; poll_count++)
    MPI_Testsome(REQUEST_COUNT, requests, &index, indices, statuses);
  print_time("Testsome", poll_count);
  post_transfers(count, 0);
  for (flag = 0; !flag; poll_count++)
    MPI_Testall(REQUEST_COUNT, requests, &flag, statuses);
  print_time("Testall", poll_count);
  post_transfers(count, 1);
  for (flag = 0; !flag || index != MPI_UNDEFINED; poll_count++)
    MPI_Testany(REQUEST_COUNT, requests, &index, &flag, statuses);
  print_time("Testany", poll_count);
  post_transfers(count, 0);
  for (flag = 0; !flag; poll_count++)
    MPI_Test(&requests[0], &flag, statuses);
  for (int i = 1; i < REQUEST_COUNT; i++)
    MPI_Wait(&requests[i], statuses);
  print_time("Test", poll_count);
}

static void run_blocking_calls(int count)
{
  int flag = 0;
  MPI_Bsend(sent, count, MPI_INT, next, 0, WORLD);
  MPI_Recv(received[0], count, MPI_INT, previous, MPI_ANY_TAG, WORLD, statuses);
  for (int step = 0; step < size; step++) {
    if (rank == step) {
      usleep(2000);
      (step % 2 ? MPI_Ssend : MPI_Send)(sent, count, MPI_INT, next, 4, WORLD);
    } else if (previous == step) {
      while (step == 1 && !flag)
        MPI_Iprobe(previous, 4, WORLD, &flag, statuses);
      MPI_Probe(MPI_ANY_SOURCE, 4, WORLD, statuses);
      MPI_Recv(received[0], count, MPI_INT, previous, 4, WORLD, statuses);
    }
  }
  print_time("Probe", count);
  MPI_Sendrecv(sent, count, MPI_INT, next, 5, received[0], count, MPI_INT, previous, 5, WORLD, statuses);
  MPI_Sendrecv(sent, count, MPI_INT, rank, 5, received[0], count, MPI_INT, rank, 5, WORLD, statuses);
  MPI_Sendrecv_replace(received[0], count, MPI_INT, next, 5, previous, 5, WORLD, statuses);
  MPI_Isend(sent, count, MPI_INT, MPI_PROC_NULL, 6, WORLD, &requests[0]);
  MPI_Irecv(received[0], count, MPI_INT, MPI_PROC_NULL, 6, WORLD, &requests[1]);
  MPI_Waitall(2, requests, statuses);
  print_time("Sendrecv", count);
}

static void run_persistent_requests(int count)
{
  MPI_Recv_init(received[0], count, MPI_INT, previous, 7, WORLD, &requests[0]);
  MPI_Send_init(sent, count, MPI_INT, next, 7, WORLD, &requests[1]);
  for (int i = 0; i < 3; i++) {
    if (i == 1) {
      MPI_Start(&requests[0]);
      MPI_Start(&requests[1]);
    } else {
      MPI_Startall(2, requests);
    }
    MPI_Waitall(2, requests, statuses);
    MPI_Barrier(WORLD);
    print_time("Start", count);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  next = (rank + 1) % size;
  previous = (rank + size - 1) % size;
  MPI_Buffer_attach(attached, sizeof attached);
  for (int count = 4; count <= MAX_COUNT; count *= 10000) {
    run_completion_calls(count);
    run_blocking_calls(count);
    run_persistent_requests(count);
  }
  void* detached;
  MPI_Buffer_detach(&detached, &size);
  MPI_Finalize();
  return 0;
}
