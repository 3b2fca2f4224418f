/* Each send mode leaves one message unreceived. An incomplete send is also a leaked request. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  char attached[1024];
  int in = 0;
  MPI_Request request, unfinished, persistent;
  MPI_Buffer_attach(attached, sizeof attached);
  if (rank == 0) {
    MPI_Bsend(&rank, 1, MPI_INT, 1, 1, MPI_COMM_WORLD);            /* EXPECT message 1 0 */
    MPI_Rsend(&rank, 1, MPI_INT, 1, 2, MPI_COMM_WORLD);            /* EXPECT message 1 0 */
    MPI_Ibsend(&rank, 1, MPI_INT, 1, 3, MPI_COMM_WORLD, &request); /* EXPECT message 1 0 */
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Isend(&rank, 1, MPI_INT, 1, 4, MPI_COMM_WORLD, &request); /* EXPECT message 1 0 */
    MPI_Request_free(&request);
    MPI_Isend(&rank, 1, MPI_INT, 1, 5, MPI_COMM_WORLD, &unfinished); /* EXPECT message 1 0 EXPECT request 1 0 */
    MPI_Send_init(&rank, 1, MPI_INT, 1, 6, MPI_COMM_WORLD, &persistent);
    for (int i = 0; i < 3; i++) {
      MPI_Start(&persistent); /* EXPECT message 2 0 */
      MPI_Wait(&persistent, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&persistent);
    MPI_Sendrecv_replace(&in, 1, MPI_INT, 1, 7, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* EXPECT message 1 0 */
  } else if (rank == 1) {
    MPI_Recv(&in, 1, MPI_INT, 0, 6, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  }
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Finalize();
  return 0;
}
