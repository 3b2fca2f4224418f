/* Requests are moved to another array and completed by each of the any, some and all calls. */
/* RANKS 4 */
#include <mpi.h>

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  for (int completion_call = 0; completion_call < 5; completion_call++) {
    int in[3], indices[3], pending = 3;
    MPI_Request receives[3];

    for (int i = 0; i < 3; i++) {
      MPI_Request created;
      MPI_Irecv(&in[i], 1, MPI_INT, (rank + 1 + i) % 4, completion_call, MPI_COMM_WORLD, &created);
      receives[i] = created;
    }
    for (int i = 0; i < 3; i++)
      MPI_Send(&rank, 1, MPI_INT, (rank + 1 + i) % 4, completion_call, MPI_COMM_WORLD);

    while (pending > 0) {
      int done = 0;
      switch (completion_call) {
        case 0:
          MPI_Waitany(3, receives, indices, MPI_STATUS_IGNORE);
          done = 1;
          break;
        case 1:
          MPI_Waitsome(3, receives, &done, indices, MPI_STATUSES_IGNORE);
          break;
        case 2:
          MPI_Testany(3, receives, indices, &done, MPI_STATUS_IGNORE);
          break;
        case 3:
          MPI_Testsome(3, receives, &done, indices, MPI_STATUSES_IGNORE);
          break;
        default:
          MPI_Testall(3, receives, &done, MPI_STATUSES_IGNORE);
          done = done ? 3 : 0;
      }
      pending -= done;
    }
  }

  MPI_Finalize();
  return 0;
}
