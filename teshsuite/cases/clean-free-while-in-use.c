/* A datatype, a communicator, an error handler and a keyval are freed while MPI still uses them, which is legal. */
/* RANKS 4 */
#include <mpi.h>
#include <stddef.h>

static void ignore_error(MPI_Comm* comm, int* code, ...) {}

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int out[4] = {rank, 0, rank, 0}, in[4] = {-1, -1, -1, -1}, key;
  MPI_Comm comm;
  MPI_Datatype type;
  MPI_Errhandler handler;
  MPI_Request requests[2];

  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_create_errhandler(ignore_error, &handler);
  MPI_Comm_set_errhandler(comm, handler);
  MPI_Errhandler_free(&handler);
  MPI_Comm_get_errhandler(comm, &handler);
  MPI_Errhandler_free(&handler);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
  MPI_Comm_set_attr(comm, key, out);
  MPI_Comm_free_keyval(&key);

  MPI_Type_vector(2, 1, 2, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPI_Irecv(in, 1, type, rank ^ 1, 0, comm, &requests[0]);
  MPI_Isend(out, 1, type, rank ^ 1, 0, comm, &requests[1]);
  MPI_Type_free(&type);
  MPI_Comm_free(&comm);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

  MPI_Finalize();
  return in[2] != (rank ^ 1);
}
