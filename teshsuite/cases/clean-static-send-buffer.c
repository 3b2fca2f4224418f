/* Without privatization the ranks share this variable, and each writes it while another's send is pending. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  static int out;
  int in = 0;
  MPI_Request request;
  out = rank;
  MPI_Isend(&out, 1, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, &request);
  MPI_Recv(&in, 1, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Finalize();
  return 0;
}
