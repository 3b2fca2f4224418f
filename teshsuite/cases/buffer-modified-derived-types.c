/* Rank 0 writes the last byte that each type covers, and the others the byte after it. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  const int lengths[2] = {1, 2}, displs[2] = {6, 1}, sizes[3] = {3, 4, 5}, shape[3] = {2, 2, 2}, corner[3] = {1, 1, 1};
  const MPI_Aint offsets[2] = {0, 12};
  const MPI_Datatype members[2] = {MPI_DOUBLE, MPI_CHAR};
  const int last_bytes[3] = {27, 13, 4 * (2 * 20 + 2 * 5 + 2) + 3};
  MPI_Datatype types[3];
  MPI_Type_indexed(2, lengths, displs, MPI_INT, &types[0]);
  MPI_Type_create_struct(2, lengths, offsets, members, &types[1]);
  MPI_Type_create_subarray(3, sizes, shape, corner, MPI_ORDER_C, MPI_INT, &types[2]);
  for (int i = 0; i < 3; i++) {
    char out[256] = {0}, in[256];
    MPI_Request request;
    MPI_Type_commit(&types[i]);
    MPI_Isend(out, 1, types[i], rank ^ 1, 0, MPI_COMM_WORLD, &request); /* EXPECT buffer-modified 3 0 */
    out[last_bytes[i] + (rank != 0)] = 1;
    MPI_Recv(in, 1, types[i], rank ^ 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Type_free(&types[i]);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }

  MPI_Finalize();
  return 0;
}
