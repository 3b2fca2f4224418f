/* Heat spreads from the left edge of a plate. Each rank has a strip of columns, and a halo column on either side. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { ROWS = 16, COLUMNS = 4, WIDTH = COLUMNS + 2, STEPS = 50 };

static void exchange_halos(double plate[ROWS][WIDTH], int left, int right)
{
  MPI_Datatype column;
  MPI_Type_vector(ROWS, 1, WIDTH, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  MPI_Sendrecv(&plate[0][COLUMNS], 1, column, right, 0, &plate[0][0], 1, column, left, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  MPI_Sendrecv(&plate[0][1], 1, column, left, 1, &plate[0][COLUMNS + 1], 1, column, right, 1, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
}

/* Returns the heat in the strip. */
static double relax(double plate[ROWS][WIDTH])
{
  double old[ROWS][WIDTH];
  double heat = 0;
  memcpy(old, plate, sizeof old);
  for (int y = 1; y < ROWS - 1; y++) {
    for (int x = 1; x <= COLUMNS; x++) {
      plate[y][x] = (old[y - 1][x] + old[y + 1][x] + old[y][x - 1] + old[y][x + 1]) / 4;
      heat += plate[y][x];
    }
  }
  return heat;
}

int main(int argc, char** argv)
{
  int rank;
  int size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  int right = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;

  double plate[ROWS][WIDTH] = {{0}};
  for (int y = 0; rank == 0 && y < ROWS; y++)
    plate[y][0] = 100;
  double heat = 0;
  for (int step = 0; step < STEPS; step++) {
    exchange_halos(plate, left, right);
    heat = relax(plate);
  }

  double total;
  MPI_Reduce(&heat, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("heat after %d steps: %.0f\n", STEPS, total);
  MPI_Finalize();
  return 0;
}
