/* One pending receive buffer is passed by value, and another is assigned the return value of a function.
 * Both functions may be inlined. */
/* RANKS 2 */
/* WATCHED */
#include <mpi.h>
#include <stdio.h>

struct particle {
  double x, y, z;
};

static double get_squared_norm(struct particle p)
{
  return p.x * p.x + p.y * p.y + p.z * p.z;
}
static struct particle make_particle(double x)
{
  return (struct particle){x, x, x};
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  struct particle outgoing = make_particle(rank + 1), incoming[2] = {0};
  MPI_Request requests[2];
  for (int i = 0; i < 2; i++)
    MPI_Irecv(&incoming[i], 3, MPI_DOUBLE, 1 - rank, i, MPI_COMM_WORLD, &requests[i]);
  double squared_norm = get_squared_norm(incoming[0]); /* EXPECT buffer-access 2 0-1 */
  incoming[1] = make_particle(7);                      /* EXPECT buffer-access 2 0-1 */
  for (int i = 0; i < 2; i++)
    MPI_Send(&outgoing, 3, MPI_DOUBLE, 1 - rank, i, MPI_COMM_WORLD);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  printf("%g\n", squared_norm);
  MPI_Finalize();
  return 0;
}
