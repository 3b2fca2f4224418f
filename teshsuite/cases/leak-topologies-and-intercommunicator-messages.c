/* Topologies and a duplicate leak. One message on an intercommunicator and one on its duplicate are never received. */
/* RANKS 4 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Comm graph, edges, star, half, inter, duplicate, unused;
  MPI_Request request;
  int rank, value = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const MPI_Comm world = MPI_COMM_WORLD;
  const int ends[] = {1, 2}, peers[] = {1, 0}, *none = MPI_WEIGHTS_EMPTY;
  const MPI_Info info = MPI_INFO_NULL;
  MPI_Graph_create(world, 2, ends, peers, 0, &graph);                                  /* EXPECT communicator 2 0-1 */
  MPI_Dist_graph_create(world, 0, ends, ends, ends, none, info, 0, &edges);            /* EXPECT communicator 4 0-3 */
  MPI_Dist_graph_create_adjacent(world, 0, ends, none, 0, ends, none, info, 0, &star); /* EXPECT communicator 4 0-3 */

  MPI_Comm_split(world, rank / 2, 0, &half);
  MPI_Intercomm_create(half, 0, world, rank < 2 ? 2 : 0, 0, &inter);
  MPI_Comm_idup(inter, &duplicate, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm_idup(world, &unused, &request); /* EXPECT communicator 4 0-3 */
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (rank == 0) {
    MPI_Send(&value, 1, MPI_INT, 1, 0, inter); /* EXPECT message 1 0 */
    MPI_Send(&value, 1, MPI_INT, 1, 0, duplicate);
  } else if (rank == 3) {
    MPI_Recv(&value, 1, MPI_INT, 0, 0, duplicate, MPI_STATUS_IGNORE);
    MPI_Send(&value, 1, MPI_INT, 0, 0, duplicate); /* EXPECT message 1 3 */
  }
  MPI_Barrier(world);
  MPI_Comm_free(&duplicate);
  MPI_Comm_free(&inter);
  MPI_Comm_free(&half);
  MPI_Finalize();
  return 0;
}
