/* A pending receive buffer is copied to a local struct, which the optimizer may replace by the buffer itself. */
/* RANKS 1 */
/* WATCHED */
#include <mpi.h>

struct cell {
  double values[4];
};

static volatile double first_value;

__attribute__((noipa)) void consume_cell(struct cell cell)
{
  first_value = cell.values[0];
}

__attribute__((noipa)) void pass_copy(const struct cell* source)
{
  struct cell copy = *source; /* EXPECT buffer-access 1 0 */
  consume_cell(copy);
}

__attribute__((noipa)) struct cell return_copy(const struct cell* source)
{
  struct cell copy = *source; /* EXPECT buffer-access 1 0 */
  return copy;
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  static struct cell sent, received[2];
  MPI_Request requests[2];
  for (int i = 0; i < 2; i++)
    MPI_Irecv(&received[i], 4, MPI_DOUBLE, 0, i, MPI_COMM_WORLD, &requests[i]);
  pass_copy(&received[0]);
  sent = return_copy(&received[1]);
  for (int i = 0; i < 2; i++)
    MPI_Send(&sent, 4, MPI_DOUBLE, 0, i, MPI_COMM_WORLD);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Finalize();
  return 0;
}
