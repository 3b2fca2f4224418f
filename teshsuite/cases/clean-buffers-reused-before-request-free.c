/* A buffer may be reused between two starts, and once MPI_Request_get_status reports completion. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int out = rank, in = 0, flag = 0;
  MPI_Request request;
  MPI_Send_init(&out, 1, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, &request);
  for (int i = 0; i < 2; i++) {
    out++;
    MPI_Start(&request);
    MPI_Recv(&in, 1, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Sendrecv_replace(&out, 1, MPI_INT, rank ^ 1, 1, rank ^ 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Request_free(&request);

  MPI_Isend(&out, 1, MPI_INT, rank ^ 1, 2, MPI_COMM_WORLD, &request);
  MPI_Recv(&in, 1, MPI_INT, rank ^ 1, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  while (!flag)
    MPI_Request_get_status(request, &flag, MPI_STATUS_IGNORE);
  out++;
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Finalize();
  return 0;
}
