/* The vector reallocates its elements while their send is pending. */
/* RANKS 2 */
#include <mpi.h>
#include <vector>

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  std::vector<int> send_buffer(1, rank);
  MPI_Request request;
  MPI_Isend(send_buffer.data(), 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request); /* RELATED */
  send_buffer.push_back(rank);                                                      /* EXPECT buffer-freed 2 0-1 */
  int receive_buffer = 0;
  MPI_Recv(&receive_buffer, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Finalize();
  return 0;
}
