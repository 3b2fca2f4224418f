/* Blocking probes that no message can match are a deadlock, but only after the last send. */
/* RANKS 3 */
/* END deadlock */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <unistd.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Message message;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    sleep(1);
  } else {
    MPI_Mprobe(rank - 1, 0, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(NULL, 0, MPI_INT, &message, MPI_STATUS_IGNORE);
  }
  if (rank < 2)
    MPI_Ssend(NULL, 0, MPI_INT, rank + 1, 0, MPI_COMM_WORLD);
  MPI_Probe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* EXPECT stuck 3 0-2 */
  MPI_Finalize();
  return 0;
}
