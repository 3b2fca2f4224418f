/* A call that was exited by longjmp is no active callback, although its frame address is above the later calls. */
/* RANKS 2 */
/* END any */
#include <mpi.h>
#include <setjmp.h>

static jmp_buf recovery;

static void jump_to_recovery(MPI_Comm* comm, int* code, ...)
{
  longjmp(recovery, 1);
}

static __attribute__((noinline)) void run_solver(void)
{
  volatile double work[400];
  int size = 0;
  MPI_Datatype type, copy;
  MPI_Type_contiguous(2, MPI_INT, &type);
  copy = type;
  MPI_Type_free(&type);
  MPI_Type_size(copy, &size); /* EXPECT use-after-free 1 0 */
  work[0] = size;
  (void)work;
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Comm comm;
  MPI_Errhandler handler;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_create_errhandler(jump_to_recovery, &handler);
  MPI_Comm_set_errhandler(comm, handler);
  MPI_Errhandler_free(&handler);
  if (rank == 0 && setjmp(recovery) == 0)
    MPI_Send(&rank, 1, MPI_INT, 99, 0, comm);
  if (rank == 0)
    run_solver();
  MPI_Comm_free(&comm);

  MPI_Finalize();
  return 0;
}
