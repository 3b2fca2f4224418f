/* RANKS 2 */
/* A header on the stack and a folded payload are sent as one struct. Each rank writes only its own payload. */
#include <mpi.h>
int main(int argc, char** argv)
{
  int rank, header = 1, lengths[2] = {1, 1000};
  MPI_Aint at[2];
  MPI_Datatype types[2] = {MPI_INT, MPI_DOUBLE}, both;
  MPI_Request q;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double* payload = SMPI_SHARED_MALLOC(8000);
  MPI_Get_address(&header, &at[0]);
  MPI_Get_address(payload, &at[1]);
  MPI_Type_create_struct(2, lengths, at, types, &both);
  MPI_Type_commit(&both);
  if (rank == 0)
    MPI_Isend(MPI_BOTTOM, 1, both, 1, 0, MPI_COMM_WORLD, &q);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) {
    payload[0] = 5;
    MPI_Recv(MPI_BOTTOM, 1, both, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    payload[0] = 7;
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0)
    MPI_Wait(&q, MPI_STATUS_IGNORE);
  MPI_Type_free(&both);
  SMPI_SHARED_FREE(payload);
  MPI_Finalize();
  return 0;
}
