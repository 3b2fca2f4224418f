/* A channel's own memory is released, but not the persistent requests and the strided datatype inside it. */
/* RANKS 4 */
#include <mpi.h>
#include <stdlib.h>

struct channel {
  MPI_Datatype column;
  MPI_Request req[2];
};

int main(int argc, char** argv)
{
  int rank;
  double out[16] = {0}, in[4];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  struct channel* c = malloc(sizeof *c);
  MPI_Type_vector(4, 1, 4, MPI_DOUBLE, &c->column); /* EXPECT datatype 4 0-3 */
  MPI_Type_commit(&c->column);
  MPI_Recv_init(in, 4, MPI_DOUBLE, rank ^ 1, 0, MPI_COMM_WORLD, &c->req[0]); /* EXPECT request 4 0-3 */
  MPI_Send_init(out, 1, c->column, rank ^ 1, 0, MPI_COMM_WORLD, &c->req[1]); /* EXPECT request 4 0-3 */
  for (int i = 0; i < 3; i++) {
    MPI_Startall(2, c->req);
    MPI_Waitall(2, c->req, MPI_STATUSES_IGNORE);
  }
  free(c);
  MPI_Finalize();
  return 0;
}
