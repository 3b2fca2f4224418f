/* Frees more handles and more memory than the quarantine retains. */
/* RANKS 2 */
#include <mpi.h>
#include <stddef.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  for (int i = 0; i < 50000; i++) {
    MPI_Datatype type;
    MPI_Group group;
    int keyval = 0;
    void* memory = NULL;
    MPI_Type_contiguous(2, MPI_INT, &type);
    MPI_Comm_group(MPI_COMM_WORLD, &group);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &keyval, NULL);
    MPI_Alloc_mem(1 << 20, MPI_INFO_NULL, &memory);
    MPI_Free_mem(memory);
    MPI_Comm_free_keyval(&keyval);
    MPI_Group_free(&group);
    MPI_Type_free(&type);
  }

  MPI_Finalize();
  return 0;
}
