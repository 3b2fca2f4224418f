/* A task farm counts the primes below 10,000. Rank 0 assigns ranges, and each worker replies with its count. */
#include <mpi.h>
#include <stdio.h>

enum { LIMIT = 10000, RANGE = 1000, TAG_WORK = 1, TAG_COUNT = 2, STOP = -1 };

static int is_prime(int n)
{
  for (int divisor = 2; divisor * divisor <= n; divisor++) {
    if (n % divisor == 0)
      return 0;
  }
  return n >= 2;
}

static void work(void)
{
  for (;;) {
    int start;
    MPI_Recv(&start, 1, MPI_INT, 0, TAG_WORK, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (start == STOP)
      return;
    int count = 0;
    for (int n = start; n < start + RANGE; n++)
      count += is_prime(n);
    MPI_Send(&count, 1, MPI_INT, 0, TAG_COUNT, MPI_COMM_WORLD);
  }
}

static void assign(int worker, int start)
{
  MPI_Send(&start, 1, MPI_INT, worker, TAG_WORK, MPI_COMM_WORLD);
}

static int collect(int worker)
{
  int count;
  MPI_Recv(&count, 1, MPI_INT, worker, TAG_COUNT, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return count;
}

static void manage(int workers)
{
  int primes = 0;
  for (int task = 0; task < LIMIT / RANGE; task++) {
    int worker = 1 + task % workers;
    if (task >= workers)
      primes += collect(worker);
    assign(worker, task * RANGE);
  }
  for (int worker = 1; worker <= workers; worker++) {
    assign(worker, STOP);
  }
  printf("%d primes\n", primes);
}

int main(int argc, char** argv)
{
  int rank;
  int ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (ranks < 2)
    fputs("a farm needs at least 2 ranks\n", stderr);
  else if (rank == 0)
    manage(ranks - 1);
  else
    work();
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
