/* A freed datatype is given to MPI_Type_create_struct, and the run continues to MPI_Finalize. */
/* RANKS 1 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Datatype vector_type, struct_type = MPI_DATATYPE_NULL;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Type_vector(2, 1, 2, MPI_INT, &vector_type);
  MPI_Datatype member_types[2] = {vector_type, MPI_INT};
  MPI_Type_free(&vector_type); /* RELATED */
  MPI_Type_vector(2, 1, 2, MPI_INT, &vector_type);
  MPI_Type_create_struct(/* EXPECT use-after-free 1 0 */
                         2, (int[]){1, 1}, (MPI_Aint[]){0, 32}, member_types, &struct_type);
  if (struct_type != MPI_DATATYPE_NULL) {
    MPI_Type_commit(&struct_type);
    MPI_Type_free(&struct_type);
  }
  MPI_Type_free(&vector_type);
  MPI_Finalize();
  return 0;
}
