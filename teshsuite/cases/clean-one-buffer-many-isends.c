/* Several pending sends read the same buffer, and only the gaps of a strided send are written meanwhile. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int out[8] = {rank, 0, rank, 0, rank, 0, rank, 0}, in[4];
  MPI_Datatype evens;
  MPI_Request requests[3];

  MPI_Type_vector(4, 1, 2, MPI_INT, &evens);
  MPI_Type_commit(&evens);
  for (int i = 0; i < 3; i++)
    MPI_Isend(out, 1, evens, (rank + 1 + i) % 4, 0, MPI_COMM_WORLD, &requests[i]);
  for (int i = 1; i < 8; i += 2)
    out[i] = 7;
  for (int i = 0; i < 3; i++)
    MPI_Recv(in, 4, MPI_INT, (rank + 1 + i) % 4, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);

  out[0] = -1;
  for (int i = 0; i < 3; i++)
    MPI_Isend(out, 4, MPI_INT, (rank + 1 + i) % 4, 1, MPI_COMM_WORLD, &requests[i]);
  for (int i = 0; i < 3; i++)
    MPI_Recv(in, 4, MPI_INT, (rank + 1 + i) % 4, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
  MPI_Type_free(&evens);

  MPI_Finalize();
  return in[0] != -1;
}
