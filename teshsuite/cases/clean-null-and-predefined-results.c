/* Constructors and getters return null or predefined handles, which the caller does not own. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  const int none[1] = {0};
  const int dims[1] = {2}, periods[1] = {0};
  MPI_Group world, empty, also_empty;
  MPI_Comm subset, line;
  MPI_Errhandler handler;

  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_incl(world, 0, none, &empty);
  if (empty != MPI_GROUP_EMPTY)
    MPI_Group_free(&empty);
  for (int i = 0; i < 2; i++) {
    MPI_Group_difference(world, world, &also_empty);
    MPI_Group_free(&also_empty);
  }
  MPI_Group_free(&world);

  MPI_Comm_split(MPI_COMM_WORLD, rank == 3 ? MPI_UNDEFINED : 0, 0, &subset);
  if (subset != MPI_COMM_NULL)
    MPI_Comm_free(&subset);
  MPI_Cart_create(MPI_COMM_WORLD, 1, dims, periods, 0, &line);
  if (line != MPI_COMM_NULL)
    MPI_Comm_free(&line);

  for (int i = 0; i < 2; i++) {
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
    MPI_Errhandler_free(&handler);
  }

  MPI_Finalize();
  return 0;
}
