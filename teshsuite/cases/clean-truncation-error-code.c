/* MPI_Waitall reports a truncation once, also if its statuses are ignored. */
/* RANKS 4 */
/* SKIP shared-globals */
#include <mpi.h>

static int errors;

static void count_error(MPI_Comm* comm, int* code, ...)
{
  errors++;
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int out[2] = {0}, in = 0;
  MPI_Request request;
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(count_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Errhandler_free(&handler);
  MPI_Irecv(&in, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
  MPI_Send(out, 2, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD);
  int code = MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Finalize();
  return code != MPI_ERR_IN_STATUS || errors != 1;
}
