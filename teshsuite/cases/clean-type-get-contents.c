/* MPI_Type_get_contents yields a second handle to a derived type, which is freed, and a predefined type, which is not.
 */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  MPI_Datatype pair, strided, part, element;
  MPI_Aint addresses[1];
  int integers[3], size = 0;

  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_vector(3, 1, 2, pair, &strided);
  MPI_Type_get_contents(strided, 3, 0, 1, integers, addresses, &part);
  MPI_Type_get_contents(part, 1, 0, 1, integers, addresses, &element);
  MPI_Type_free(&part);
  MPI_Type_size(pair, &size);
  MPI_Type_free(&pair);
  MPI_Type_free(&strided);

  MPI_Finalize();
  return element != MPI_INT || size != 2 * sizeof(int);
}
