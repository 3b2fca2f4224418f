/* Each rank's datatype is freed by a delete callback of MPI_COMM_WORLD, which SMPI runs in one rank for all. */
/* RANKS 4 */
/* SKIP mmap shared-globals */
#include <mpi.h>

static int free_datatype(MPI_Comm comm, int keyval, void* value, void* state)
{
  return MPI_Type_free(value);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  static MPI_Datatype pair;
  int keyval;

  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_datatype, &keyval, NULL);
  MPI_Comm_set_attr(MPI_COMM_WORLD, keyval, &pair);
  MPI_Comm_free_keyval(&keyval);

  MPI_Finalize();
  return 0;
}
