#include <mpi.h>

void library_start(int storage);
void library_stop(void);

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  library_start(*argv[1]);
  MPI_Barrier(MPI_COMM_WORLD);
  library_stop();
  return MPI_Finalize();
}
