/* Holds one request more than MPICH allows. */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Request request;
  MPI_Init(&argc, &argv);
  for (int i = 0; i <= 262152; i++)
    MPI_Recv_init(&argc, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  return MPI_Finalize();
}
