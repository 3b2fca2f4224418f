/* A static object outlives MPI_Finalize, so its destructor comes too late to free its datatype. */
/* RANKS 4 */
// SKIP shared-globals
#include <mpi.h>

class Triple
{
  MPI_Datatype type_;

public:
  Triple() { MPI_Type_contiguous(3, MPI_DOUBLE, &type_); /* EXPECT datatype 4 0-3 */ }
  ~Triple()
  {
    int finalized;
    MPI_Finalized(&finalized);
    if (!finalized)
      MPI_Type_free(&type_);
  }
};

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  static Triple triple;

  MPI_Finalize();
  return 0;
}
