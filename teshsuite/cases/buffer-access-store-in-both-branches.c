/* Each branch of an `if` stores to a pending receive buffer, and the optimizer may merge the two stores. */
/* RANKS 1 */
/* WATCHED */
#include <mpi.h>

__attribute__((noipa)) void store_selected_value(double* address, int condition, double first, double second)
{
  if (condition)
    *address = first; /* EXPECT buffer-access 1 0 */
  else
    *address = second; /* EXPECT buffer-access 1 0 */
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  double sent = 0, received;
  for (int condition = 0; condition < 2; condition++) {
    MPI_Request request;
    MPI_Irecv(&received, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &request);
    store_selected_value(&received, condition, 1, 2);
    MPI_Send(&sent, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
  return 0;
}
