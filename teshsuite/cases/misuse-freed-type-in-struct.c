/* A freed datatype, which another keeps alive, is used as a member of a struct and in a send. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  const int length = 1;
  const MPI_Aint offset = 0;
  MPI_Datatype pair, copy, outer_type, record;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  MPI_Type_contiguous(2, pair, &outer_type);
  copy = pair;
  MPI_Type_free(&pair);
  if (MPI_Type_create_struct(1, &length, &offset, &copy, &record) == MPI_SUCCESS) /* EXPECT use-after-free 4 0-3 */
    MPI_Type_free(&record);
  MPI_Send(&offset, 1, copy, rank ^ 1, 0, MPI_COMM_WORLD); /* EXPECT use-after-free 4 0-3 */
  MPI_Type_free(&outer_type);

  MPI_Finalize();
  return 0;
}
