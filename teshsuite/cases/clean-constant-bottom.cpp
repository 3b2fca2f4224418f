// Correct code: MPI_BOTTOM initializes a constexpr variable, as in the mpl library.
// RANKS 2
// WATCHED
// CONFIGURATIONS wrapper-plain wrapper-optimised
#include <mpi.h>

constexpr void* bottom = MPI_BOTTOM;

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  static int value;
  MPI_Comm_rank(MPI_COMM_WORLD, &value);
  MPI_Aint address;
  MPI_Get_address(&value, &address);
  MPI_Datatype datatype;
  MPI_Type_create_hindexed_block(1, 1, &address, MPI_INT, &datatype);
  MPI_Type_commit(&datatype);
  static void* volatile stored_bottom = bottom;
  MPI_Bcast(bottom, 1, datatype, 1, MPI_COMM_WORLD);
  MPI_Type_free(&datatype);
  MPI_Finalize();
  return value != 1 || stored_bottom != MPI_BOTTOM;
}
