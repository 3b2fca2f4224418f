/* Handles are freed through their Fortran form, addresses get reused, and predefined handles are converted too. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  int error_count = 0;
  for (int i = 1; i <= 20; i++) {
    MPI_Datatype created, converted;
    int size;
    MPI_Type_contiguous(i, MPI_FLOAT, &created);
    converted = MPI_Type_f2c(MPI_Type_c2f(created));
    MPI_Type_size(converted, &size);
    error_count += size != i * (int)sizeof(float);
    MPI_Type_free(&converted);
  }
  error_count += MPI_Type_f2c(MPI_Type_c2f(MPI_FLOAT)) != MPI_FLOAT;
  error_count += MPI_Comm_f2c(MPI_Comm_c2f(MPI_COMM_SELF)) != MPI_COMM_SELF;
  error_count += MPI_Group_f2c(MPI_Group_c2f(MPI_GROUP_EMPTY)) != MPI_GROUP_EMPTY;

  MPI_Finalize();
  return error_count;
}
