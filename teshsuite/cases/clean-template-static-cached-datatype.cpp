// Correct code: each rank caches a datatype in a static local of a function template, and frees it once.
// RANKS 4
// SKIP shared-globals
#include <mpi.h>

template <int ElementCount> MPI_Datatype get_cached_datatype()
{
  static MPI_Datatype datatype = MPI_DATATYPE_NULL;
  if (datatype == MPI_DATATYPE_NULL) {
    MPI_Type_contiguous(ElementCount, MPI_INT, &datatype);
    MPI_Type_commit(&datatype);
  }
  return datatype;
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int values[3] = {1, 2, 3};
  MPI_Datatype datatype = get_cached_datatype<3>();
  MPI_Bcast(values, 1, datatype, 0, MPI_COMM_WORLD);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Type_free(&datatype);
  MPI_Finalize();
  return 0;
}
