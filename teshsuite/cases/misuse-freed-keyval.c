/* A freed keyval stays valid for its attributes and their copies. Setting it, or using one without any, is a misuse. */
/* RANKS 4 */
#include <mpi.h>

static int copy_attribute(MPI_Datatype type, int keyval, void* state, void* value, void* copy, int* copied)
{
  *(void**)copy = value;
  *copied = 1;
  return MPI_SUCCESS;
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  int flag = 0, attached = 0, unused = 0;
  void* value = NULL;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &attached, NULL);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &unused, NULL);
  MPI_Comm_set_attr(MPI_COMM_WORLD, attached, &flag);
  const int copies[2] = {attached, unused};
  MPI_Comm_free_keyval(&attached);
  MPI_Comm_free_keyval(&unused);
  MPI_Comm_get_attr(MPI_COMM_WORLD, copies[0], &value, &flag);
  MPI_Comm_delete_attr(MPI_COMM_WORLD, copies[0]);
  MPI_Comm_set_attr(MPI_COMM_WORLD, copies[0], &flag);         /* EXPECT use-after-free 4 0-3 */
  MPI_Comm_get_attr(MPI_COMM_WORLD, copies[1], &value, &flag); /* EXPECT use-after-free 4 0-3 */

  int inherited = 0;
  MPI_Datatype first, second;
  MPI_Type_create_keyval(copy_attribute, MPI_TYPE_NULL_DELETE_FN, &inherited, NULL);
  MPI_Type_contiguous(2, MPI_INT, &first);
  MPI_Type_set_attr(first, inherited, &flag);
  MPI_Type_dup(first, &second);
  const int stale = inherited;
  MPI_Type_free_keyval(&inherited);
  MPI_Type_delete_attr(first, stale);
  MPI_Type_delete_attr(second, stale);
  MPI_Type_delete_attr(second, stale); /* EXPECT use-after-free 4 0-3 */
  MPI_Type_free(&first);
  MPI_Type_free(&second);

  MPI_Finalize();
  return 0;
}
