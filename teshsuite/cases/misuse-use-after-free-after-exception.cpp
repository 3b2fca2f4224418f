/* END any */
/* RANKS 2 */
/* An error handler throws once and the program recovers. Later it uses a freed datatype. */
#include <mpi.h>
#include <stdexcept>
static void throw_error(MPI_Comm* comm, int* code, ...)
{
  throw std::runtime_error("MPI error");
}
static void run_solver()
{
  volatile double work[200] = {0};
  int size;
  MPI_Datatype type, copy;
  MPI_Type_contiguous(2, MPI_INT, &type);
  copy = type;
  MPI_Type_free(&type);
  MPI_Type_size(copy, &size); /* EXPECT use-after-free 1 1 */
}
int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm comm;
  MPI_Errhandler handler;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_create_errhandler(throw_error, &handler);
  MPI_Comm_set_errhandler(comm, handler);
  MPI_Errhandler_free(&handler);
  try {
    MPI_Send(&argc, 1, MPI_INT, 99, 0, comm);
  } catch (const std::exception&) {
  }
  int rank;
  MPI_Comm_rank(comm, &rank);
  if (rank == 1)
    run_solver();
  MPI_Comm_free(&comm);
  MPI_Finalize();
}
