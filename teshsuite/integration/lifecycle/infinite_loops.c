/* Each rank enters the infinite loop that its argument names, and rank 0 arms a timer that interrupts the run. */
#include <mpi.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char** argv)
{
  static volatile int value;
  static char text[2];
  int rank;
  struct timespec now;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const char* loop = argv[1 + rank];
  MPI_Issend((void*)&value, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0)
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = 20000}, NULL);
  /* clang-format off */
  if (strcmp(loop, "store") == 0) for (;;) value = 1;
  if (strcmp(loop, "library") == 0) for (;;) memset(text, rank, 1 + rank);
  if (strcmp(loop, "MPI_Wtime") == 0) for (;;) MPI_Wtime();
  if (strcmp(loop, "clock_gettime") == 0) for (;;) clock_gettime(CLOCK_MONOTONIC, &now);
  if (strcmp(loop, "usleep") == 0) for (;;) usleep(1);
  if (strcmp(loop, "MPI_Barrier") == 0) MPI_Barrier(MPI_COMM_WORLD);
  /* clang-format on */
  return 0;
}
