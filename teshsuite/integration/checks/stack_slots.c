/* Each correct function passes a temporary that can share the stack slot of a smaller variable. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))

static NOINLINE int broadcast_values(const double* values, int count)
{
  return MPI_Bcast((void*)values, count, MPI_DOUBLE, 0, MPI_COMM_SELF);
}

static NOINLINE void pass_temporary_within_padding(int rank)
{
  double bounds[3];
  {
    broadcast_values((double[4]){rank}, 4); /* bounds is not alive yet */
  }
  bounds[0] = rank;
  broadcast_values(bounds, 1);
}

static NOINLINE void pass_temporary_in_other_branch(int rank)
{
  for (int i = 0; i < 2; i++) {
    double bounds[4];
    if (i == rank) {
      bounds[0] = rank;
      broadcast_values(bounds, 4);
    } else {
      broadcast_values((double[8]){rank}, sizeof bounds / 4);
    }
  }
}

static NOINLINE void pass_temporary_with_scalars(void)
{
  double first = MPI_Wtime();
  double second = MPI_Wtime();
  broadcast_values((double[2]){first, second}, 2);
}

static NOINLINE void pass_temporary_and_exit(int rank)
{
  double bounds[4];
  if (rank == 0) {
    broadcast_values((double[6]){rank}, 6);
    exit(MPI_Finalize());
  }
  bounds[0] = rank;
  broadcast_values(bounds, 1);
}

static NOINLINE void overrun_into_padding(int rank)
{
  double bounds[3];
  {
    broadcast_values((double[8]){rank}, 8);
  }
  bounds[0] = rank;
  /* clang-format off */
  if (rank == 0) MPI_Bcast( /* EXPECT buffer-overrun 1 0 NEEDS-SOURCE */
      bounds, 4, MPI_DOUBLE, 0, MPI_COMM_SELF);
  /* clang-format on */
}

static NOINLINE void overrun_scalar(int rank)
{
  int count = rank;
  MPI_Bcast(&count, 2, MPI_INT, 0, MPI_COMM_SELF); /* EXPECT buffer-overrun 1 0 NEEDS-SOURCE */
}

static NOINLINE void overrun_through_pointer(int rank)
{
  double first[4] = {rank}, second[4] = {rank};
  double* lower = (MPI_Aint)first < (MPI_Aint)second ? first : second;
  MPI_Bcast(lower, 5, MPI_DOUBLE, 0, MPI_COMM_SELF); /* EXPECT buffer-overrun 1 0 */
}

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  pass_temporary_within_padding(rank);
  pass_temporary_in_other_branch(rank);
  pass_temporary_with_scalars();
  overrun_into_padding(rank);
  overrun_scalar(rank);
  overrun_through_pointer(rank);
  pass_temporary_and_exit(rank);
  return 1;
}
