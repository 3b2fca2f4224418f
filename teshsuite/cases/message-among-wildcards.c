/* Each completion call completes wildcard receives with ignored statuses. Only the last send is unreceived. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  for (int completion_call = 0; completion_call < 6; completion_call++) {
    int in[3], indices[3], pending = 3, done = 0;
    MPI_Request receives[3];
    for (int i = 0; i < 3; i++)
      MPI_Irecv(&in[i], 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &receives[i]);
    for (int i = 1; i <= 3; i++)
      MPI_Send(&rank, 1, MPI_INT, (rank + i) % 4, i, MPI_COMM_WORLD);
    for (; pending > 0; pending -= done) {
      done = 1;
      if (completion_call == 0)
        MPI_Wait(&receives[pending - 1], MPI_STATUS_IGNORE);
      else if (completion_call == 1)
        MPI_Waitany(3, receives, indices, MPI_STATUS_IGNORE);
      else if (completion_call == 2)
        MPI_Waitsome(3, receives, &done, indices, MPI_STATUSES_IGNORE);
      else if (completion_call == 3)
        MPI_Testsome(3, receives, &done, indices, MPI_STATUSES_IGNORE);
      else if (completion_call == 4)
        MPI_Testany(3, receives, indices, &done, MPI_STATUS_IGNORE);
      else
        MPI_Testall(3, receives, &done, MPI_STATUSES_IGNORE);
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }
  MPI_Send(&rank, 1, MPI_INT, rank ^ 1, 1, MPI_COMM_WORLD); /* EXPECT message 4 0-3 */
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Finalize();
  return 0;
}
