/* Of three references to one error handler, a free releases the one in its variable, and otherwise the newest. Each
 * group is an object of its own, so a free of a copy releases exactly that one. */
/* RANKS 4 */
#include <mpi.h>

static void ignore_error(MPI_Comm* comm, int* error_code, ...) {}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  MPI_Errhandler first, second, third, copy;
  MPI_Comm_create_errhandler(ignore_error, &first);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, first);
  MPI_Comm_get_errhandler(MPI_COMM_WORLD, &second); /* EXPECT errhandler 4 0-3 */
  MPI_Comm_get_errhandler(MPI_COMM_WORLD, &third);
  copy = second;
  MPI_Errhandler_free(&first);
  MPI_Errhandler_free(&copy);

  MPI_Group older, newer;
  MPI_Comm_group(MPI_COMM_WORLD, &older);
  MPI_Comm_group(MPI_COMM_WORLD, &newer); /* EXPECT group 4 0-3 */
  MPI_Group group_copy = older;
  MPI_Group_free(&group_copy);

  MPI_Finalize();
  return 0;
}
