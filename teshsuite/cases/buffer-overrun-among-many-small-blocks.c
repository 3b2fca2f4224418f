/* Rows of two sizes are freed and allocated again. Each is reported with its own size and allocation line. */
/* RANKS 1 */
#include <mpi.h>
#include <stdlib.h>

enum { ROWS = 3000 };

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  static int* rows[ROWS];
  for (int i = 0; i < ROWS; i++)
    rows[i] = calloc(3, sizeof(int)); /* RELATED */
  for (int i = 0; i < ROWS; i += 2)
    free(rows[i]);
  for (int i = 0; i < ROWS; i += 2)
    rows[i] = calloc(5, sizeof(int));
  for (int i = 0; i < ROWS; i++)
    MPI_Bcast(rows[i] + 1, 4, MPI_INT, 0, MPI_COMM_WORLD); /* EXPECT buffer-overrun 1500 0 */
  for (int i = 0; i < ROWS; i++)
    free(rows[i]);
  MPI_Finalize();
  return 0;
}
