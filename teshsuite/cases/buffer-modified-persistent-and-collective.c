/* A started send, a broadcast's root and one part of an all-to-all are changed before they complete. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  const int ones[4] = {1, 1, 1, 1}, at[4] = {0, 2, 4, 6};
  int out[8] = {0}, in[8];
  MPI_Request request;
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Send_init(out, 2, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, &request);
  MPI_Start(&request); /* EXPECT buffer-modified 4 0-3 */
  out[1]++;
  MPI_Recv(in, 2, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);

  MPI_Ibcast(out, 2, MPI_INT, 2, MPI_COMM_WORLD, &request); /* EXPECT buffer-modified 1 2 */
  out[0] += rank == 2;
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Ialltoallv(out, ones, at, MPI_INT, in, ones, at, MPI_INT, world, &request); /* EXPECT buffer-modified 2 0,2 */
  out[4 + rank]++; /* the odd ranks write between the parts */
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Finalize();
  return 0;
}
