/* Creates argv[1] communicators, and frees them. A second argument adds unreceived messages. */
#include <mpi.h>
#include <stdlib.h>

enum { MAX_COMMUNICATORS = 2046 };

int main(int argc, char** argv)
{
  static MPI_Comm comms[MAX_COMMUNICATORS];
  int value = 0;
  MPI_Win window;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < strtol(argv[1], NULL, 10); i++)
      MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
    for (int i = 0; i < strtol(argv[1], NULL, 10); i++)
      MPI_Comm_free(&comms[i]);
  }
  MPI_Win_free(&window);
  if (argc > 2) {
    MPI_Comm_dup(MPI_COMM_WORLD, &comms[0]);
    MPI_Irecv(&value, 1, MPI_INT, 0, 8, comms[0], &request);
    MPI_Send(&argc, 1, MPI_INT, 0, 7, comms[0]);
    MPI_Send(&argc, 1, MPI_INT, 0, 8, MPI_COMM_WORLD);
    MPI_Comm_free(&comms[0]);
  }
  return MPI_Finalize();
}
