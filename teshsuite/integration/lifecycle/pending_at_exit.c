/* Rank 0 ends while SMPI refers to its transfer or window, which rank 1 uses later. The arguments name the transfer
 * and the termination. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

enum { LARGE_COUNT = 1 << 22, LOCAL_COUNT = 4096 };

static int large_buffer[LARGE_COUNT];

int main(int argc, char** argv)
{
  int rank;
  int local_buffer[LOCAL_COUNT] = {0};
  MPI_Request request;
  MPI_Win window;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  const char* transfer = argv[1];
  if (strcmp(transfer, "probed") == 0 || strcmp(transfer, "unreceived") == 0 || strcmp(transfer, "deadlock") == 0) {
    if (rank == 0) {
      MPI_Issend(large_buffer, 1, MPI_INT, 1, 0, WORLD, &request);
      sleep(1);
    } else {
      MPI_Probe(0, 0, WORLD, MPI_STATUS_IGNORE);
      sleep(20);
      if (strcmp(transfer, "unreceived") != 0)
        MPI_Recv(local_buffer, 1, MPI_INT, 0, strcmp(transfer, "deadlock") == 0, WORLD, MPI_STATUS_IGNORE);
    }
  } else if (strcmp(transfer, "running") == 0) {
    if (rank == 0) {
      MPI_Isend(large_buffer, LARGE_COUNT, MPI_INT, 1, 0, WORLD, &request);
      usleep(100);
    } else {
      MPI_Recv(large_buffer, LARGE_COUNT, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    }
  } else if (strcmp(transfer, "receive") == 0) {
    if (rank == 0) {
      MPI_Irecv(local_buffer, LOCAL_COUNT, MPI_INT, 1, 0, WORLD, &request);
    } else {
      sleep(1);
      MPI_Ssend(local_buffer, LOCAL_COUNT, MPI_INT, 0, 0, WORLD);
    }
  } else if (strcmp(transfer, "broadcast") == 0) {
    sleep(rank);
    MPI_Ibcast(large_buffer, LARGE_COUNT, MPI_INT, 0, WORLD, &request);
    if (rank == 1)
      MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else {
    void* base;
    MPI_Win_allocate(sizeof(int), 1, MPI_INFO_NULL, WORLD, &base, &window);
    if (rank == 1) {
      sleep(1);
      MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
      MPI_Put(local_buffer, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
      MPI_Win_unlock(0, window);
    }
  }
  if (rank == 1 || strcmp(argv[2], "finalize") == 0)
    MPI_Finalize();
  int status = rank == 0 && argc > 3 ? atoi(argv[3]) : 0;
  if (strcmp(argv[2], "exit") == 0)
    exit(status);
  return status;
}
