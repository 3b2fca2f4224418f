/* External packing, distributed arrays and parameterized Fortran types get the checks of the other calls. */
/* RANKS 1 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);

  MPI_Datatype cyclic, real;
  int size = 8, distribution = MPI_DISTRIBUTE_CYCLIC, length = 2, process_count = 2;
  /* clang-format off */
  MPI_Type_create_darray(2, 1, 1, &size, &distribution, &length, &process_count, MPI_ORDER_C, MPI_LONG, &cyclic); /* EXPECT datatype 1 0 */
  /* clang-format on */
  MPI_Type_commit(&cyclic);

  long* values = calloc(15, sizeof *values);
  char* packed = calloc(32, 1);
  MPI_Aint position = 16;
  MPI_Pack_external("external32", values, 1, cyclic, packed, 32, &position);
  position = 0;
  MPI_Pack_external("external32", values, 2, cyclic, packed, 32, &position); /* EXPECT buffer-overrun 1 0 */
  position = 20;
  MPI_Unpack_external("external32", packed, 40, &position, values, 1, cyclic); /* EXPECT buffer-overrun 1 0 */
  free(packed);
  free(values);

  MPI_Type_create_f90_real(6, 30, &real);
  MPI_Type_free(&real); /* EXPECT invalid-free 1 0 */
  MPI_Type_match_size(MPI_TYPECLASS_REAL, 8, &real);
  MPI_Type_free(&real); /* EXPECT invalid-free 1 0 */

  MPI_Finalize();
  return 0;
}
