/* A field that lies in the padding of MPI_DOUBLE_INT is not part of the buffer. */
/* RANKS 2 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  struct {
    double value;
    int owner, visits;
  } local_value = {rank, rank, 0}, best;
  MPI_Request request;
  MPI_Iallreduce(&local_value, &best, 1, MPI_DOUBLE_INT, MPI_MAXLOC, MPI_COMM_WORLD, &request);
  local_value.visits++;
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Finalize();
  return 0;
}
