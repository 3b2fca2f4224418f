/* Correct code: the send buffer is a 48-byte compound literal whose stack slot the 32-byte `name` uses later. */
/* RANKS 2 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv)
{
  char name[32];
  int rank;
  double totals[6];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < argc; i++) {
    MPI_Allreduce((double[6]){rank, 1, 2, 3, 4, 5}, totals, 6, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
  snprintf(name, sizeof name, "output%d", rank);
  puts(name);
  MPI_Finalize();
  return totals[5] != 10; /* NOLINT(clang-analyzer-core.UndefinedBinaryOperatorResult): argc is at least 1 */
}
