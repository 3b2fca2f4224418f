/* A library creates its attribute key on first use and never frees it. */
/* RANKS 4 */
/* SKIP shared-globals */
#include <mpi.h>
#include <stddef.h>

static int key = MPI_KEYVAL_INVALID;
static int marker;

static void set_attribute(MPI_Comm comm)
{
  if (key == MPI_KEYVAL_INVALID)
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL); /* EXPECT keyval 4 0-3 */
  MPI_Comm_set_attr(comm, key, &marker);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  for (int i = 0; i < 2; i++) {
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    set_attribute(comm);
    MPI_Comm_free(&comm);
  }
  MPI_Finalize();
  return 0;
}
