/* Blocks of masses circulate in a ring, so that every rank receives every block. Sends overlap with computation. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { BODIES = 8 };

static double weigh(const double* masses)
{
  double sum = 0;
  for (int i = 0; i < BODIES; i++)
    sum += masses[i];
  return sum;
}

static double circulate(double* block, int rank, int size)
{
  double total = 0;
  for (int turn = 0; turn < size; turn++) {
    MPI_Request sending;
    double incoming[BODIES];
    MPI_Isend(block, BODIES, MPI_DOUBLE, (rank + 1) % size, 0, MPI_COMM_WORLD, &sending);
    total += weigh(block);
    MPI_Recv(incoming, BODIES, MPI_DOUBLE, (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    memcpy(block, incoming, sizeof incoming);
    MPI_Wait(&sending, MPI_STATUS_IGNORE);
  }
  return total;
}

int main(int argc, char** argv)
{
  double block[BODIES];
  int size;
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < BODIES; i++)
    block[i] = rank * BODIES + i;

  MPI_Comm_size(MPI_COMM_WORLD, &size);
  double total = circulate(block, rank, size);
  if (rank == 0)
    printf("total mass: %.0f\n", total);
  MPI_Finalize();
  return 0;
}
