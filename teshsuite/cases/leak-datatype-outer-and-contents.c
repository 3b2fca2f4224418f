/* A subarray type and a handle from MPI_Type_get_contents are leaked, while the types they were built from are freed.
 */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  const int sizes[3] = {4, 4, 4}, shape[3] = {2, 2, 2}, corner[3] = {1, 1, 1};
  MPI_Datatype point, block, pair, strided, part;
  MPI_Aint addresses[1];
  int integers[3];

  MPI_Type_contiguous(3, MPI_DOUBLE, &point);
  MPI_Type_commit(&point);
  MPI_Type_create_subarray(3, sizes, shape, corner, MPI_ORDER_C, point, &block); /* EXPECT datatype 4 0-3 */
  MPI_Type_free(&point);

  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_vector(3, 1, 2, pair, &strided);
  MPI_Type_free(&pair);
  MPI_Type_get_contents(strided, 3, 0, 1, integers, addresses, &part); /* EXPECT datatype 4 0-3 */
  MPI_Type_free(&strided);

  MPI_Finalize();
  return 0;
}
