/* Each rank packs its fast particles into a send buffer for the next rank. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { PARTICLES = 12 };

static int migrate(const double* speeds, int rank, int size)
{
  double* send_buffer = malloc(PARTICLES * sizeof *send_buffer);
  int leaving = 0;
  for (int i = 0; i < PARTICLES; i++) {
    if (speeds[i] > 1)
      send_buffer[leaving++] = speeds[i];
  }
  MPI_Request sending;
  MPI_Isend(send_buffer, leaving, MPI_DOUBLE, (rank + 1) % size, 0, MPI_COMM_WORLD, &sending);
  free(send_buffer);

  double arrivals[PARTICLES];
  int arrived = 0;
  MPI_Status status;
  MPI_Recv(arrivals, PARTICLES, MPI_DOUBLE, (rank + size - 1) % size, 0, MPI_COMM_WORLD, &status);
  MPI_Get_count(&status, MPI_DOUBLE, &arrived);
  MPI_Wait(&sending, MPI_STATUS_IGNORE);
  return arrived;
}

int main(int argc, char** argv)
{
  int rank = 0;
  int size = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  double speeds[PARTICLES];
  for (int i = 0; i < PARTICLES; i++)
    speeds[i] = (rank + i) % 3;

  int arrived = migrate(speeds, rank, size);
  if (rank == 0)
    printf("%d particles arrived\n", arrived);
  MPI_Finalize();
  return 0;
}
