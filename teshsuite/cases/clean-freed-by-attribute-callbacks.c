/* Handles are released by delete callbacks that run inside MPI_Comm_free and inside MPI_Finalize. */
/* RANKS 4 */
/* SKIP shared-globals */
#include <mpi.h>
#include <stddef.h>

static MPI_Comm inner, library_comm;
static MPI_Datatype library_type;

static int free_inner(MPI_Comm comm, int key, void* value, void* state)
{
  return MPI_Comm_free(&inner);
}

static int finalize_library(MPI_Comm comm, int key, void* value, void* state)
{
  MPI_Type_free(&library_type);
  return MPI_Comm_free(&library_comm);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  MPI_Comm outer;
  int key;

  MPI_Comm_dup(MPI_COMM_WORLD, &outer);
  MPI_Comm_dup(outer, &inner);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_inner, &key, NULL);
  MPI_Comm_set_attr(outer, key, NULL);
  MPI_Comm_free_keyval(&key);
  MPI_Comm_free(&outer);

  MPI_Comm_dup(MPI_COMM_WORLD, &library_comm);
  MPI_Type_contiguous(3, MPI_DOUBLE, &library_type);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, finalize_library, &key, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  MPI_Comm_free_keyval(&key);

  MPI_Finalize();
  return inner != MPI_COMM_NULL || library_comm != MPI_COMM_NULL;
}
