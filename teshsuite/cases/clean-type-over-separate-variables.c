/* A struct type covers three variables by their displacements from the first. No object is overrun. */
/* RANKS 2 */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  double low = 0, high = 1;
  int *steps = calloc(1, sizeof *steps), lengths[3] = {1, 1, 1};
  MPI_Aint base, at[3];
  MPI_Datatype members[3] = {MPI_DOUBLE, MPI_DOUBLE, MPI_INT}, input;
  MPI_Get_address(&low, &base);
  MPI_Get_address(&high, &at[1]);
  MPI_Get_address(steps, &at[2]);
  at[0] = 0;
  at[1] -= base;
  at[2] -= base;
  MPI_Type_create_struct(3, lengths, at, members, &input);
  MPI_Type_commit(&input);
  MPI_Bcast(&low, 1, input, 0, MPI_COMM_WORLD);
  MPI_Type_free(&input);
  free(steps);

  MPI_Finalize();
  return 0;
}
