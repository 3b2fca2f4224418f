/* Three keyvals of different classes get the same number in SMPI, and only the datatype one is freed. */
/* RANKS 4 */
#include <mpi.h>
#include <stddef.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  int comm_key, type_key, win_key;

  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &comm_key, NULL); /* EXPECT keyval 4 0-3 */
  MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &type_key, NULL);
  MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, MPI_WIN_NULL_DELETE_FN, &win_key, NULL); /* EXPECT keyval 4 0-3 */
  MPI_Type_free_keyval(&type_key);

  MPI_Finalize();
  return 0;
}
