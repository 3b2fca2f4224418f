/* Particles move, and every few steps all ranks write their positions into one shared file. */
#include <mpi.h>
#include <stdio.h>

enum { PARTICLES = 1000, STEPS = 30, STEPS_PER_CHECKPOINT = 10 };

static void save(const double* positions, int rank, int step)
{
  MPI_Info hints;
  MPI_Info_create(&hints);
  MPI_Info_set(hints, "access_style", "write_once");

  char path[64];
  snprintf(path, sizeof path, "step-%d.bin", step);
  MPI_File file;
  if (MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_CREATE | MPI_MODE_WRONLY, hints, &file) != MPI_SUCCESS)
    MPI_Abort(MPI_COMM_WORLD, 1);

  MPI_Offset offset = (MPI_Offset)sizeof *positions * PARTICLES * rank;
  MPI_File_write_at(file, offset, positions, PARTICLES, MPI_DOUBLE, MPI_STATUS_IGNORE);
  if (rank == 0)
    printf("wrote %s\n", path);
}

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  double positions[PARTICLES] = {0};
  for (int step = 1; step <= STEPS; step++) {
    for (int i = 0; i < PARTICLES; i++)
      positions[i] += 0.01 * (i + rank);
    if (step % STEPS_PER_CHECKPOINT == 0)
      save(positions, rank, step);
  }
  MPI_Finalize();
  return 0;
}
