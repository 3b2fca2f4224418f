/* Insignificant arguments of a collective may be freed or pending, and in place a rank's own part is only read. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int all[4] = {0}, pending[4], in = 0;
  MPI_Datatype type, stale;
  MPI_Request requests[2];
  MPI_Type_contiguous(1, MPI_INT, &type);
  MPI_Type_commit(&type);
  stale = type;
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Type_free(&type);

  MPI_Irecv(pending, 4, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Gather(&rank, 1, MPI_INT, rank == 0 ? all : pending, 1, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Reduce(&rank, rank == 0 ? all : pending, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  MPI_Send(all, 4, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);

  all[rank] = rank;
  MPI_Isend(&all[rank], 1, MPI_INT, rank ^ 1, 1, MPI_COMM_WORLD, &requests[0]);
  MPI_Iallgather(MPI_IN_PLACE, 0, stale, all, 1, MPI_INT, MPI_COMM_WORLD, &requests[1]);
  MPI_Recv(&in, 1, MPI_INT, rank ^ 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

  MPI_Finalize();
  return 0;
}
