/* The peer communicator of MPI_Intercomm_create is freed. It is significant only on the leaders. */
/* RANKS 4 */
/* CONFIGURATIONS plain wrapper-optimised */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Comm half, peer, copy, inter;
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, 0, &half);
  MPI_Comm_dup(MPI_COMM_WORLD, &peer);
  copy = peer;
  MPI_Comm_free(&peer);
  MPI_Intercomm_create(half, 1, copy, rank < 2 ? 3 : 1, 0, &inter); /* EXPECT use-after-free 2 1,3 */
  MPI_Comm_free(&half);
  MPI_Finalize();
  return 0;
}
