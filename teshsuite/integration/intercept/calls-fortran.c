/* Handles are passed between the languages in both directions, and one datatype is leaked. */
#include <mpi.h>

void exchange_handles(MPI_Fint* comm, MPI_Fint* types);

int main(int argc, char** argv)
{
  MPI_Comm comm;
  MPI_Fint types[2];
  MPI_Init(&argc, &argv);
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Fint id = MPI_Comm_c2f(comm);
  exchange_handles(&id, types);
  MPI_Datatype first = MPI_Type_f2c(types[0]);
  MPI_Type_free(&first);
  MPI_Finalize();
  return 0;
}
