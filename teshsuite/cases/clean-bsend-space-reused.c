/* Correct code: the attached buffer holds exactly one message, and each kind of receive returns its space. */
/* RANKS 2 */
#include <mpi.h>
#include <stdlib.h>

enum receive_kind { EXACT, ANY_SOURCE, ANY_TAG, POSTED_EARLY, RECEIVE_KIND_COUNT };

static int values[8], received[8];

static void exchange_message(int rank, enum receive_kind kind, MPI_Datatype strided)
{
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank == 1 && kind == POSTED_EARLY)
    MPI_Irecv(received, 2, MPI_INT, 0, kind, MPI_COMM_WORLD, &request);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) {
    MPI_Bsend(values, 8, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
    MPI_Bsend(values, 1, strided, 1, kind, MPI_COMM_WORLD);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1 && kind != POSTED_EARLY)
    MPI_Recv(received, 2, MPI_INT, kind == ANY_SOURCE ? MPI_ANY_SOURCE : 0, kind == ANY_TAG ? MPI_ANY_TAG : (int)kind,
             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank, detached_bytes, byte_count = 2 * sizeof(int) + MPI_BSEND_OVERHEAD;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Datatype strided;
  MPI_Type_vector(2, 1, 7, MPI_INT, &strided);
  MPI_Type_commit(&strided);
  MPI_Request persistent;
  MPI_Bsend_init(values, 2, MPI_INT, 1 - rank, 9, MPI_COMM_WORLD, &persistent); /* needs no space before its start */

  void *space = malloc(byte_count), *detached;
  MPI_Buffer_attach(space, byte_count);
  for (int kind = 0; kind < 2 * RECEIVE_KIND_COUNT; kind++)
    exchange_message(rank, kind % RECEIVE_KIND_COUNT, strided);
  MPI_Buffer_detach(&detached, &detached_bytes);

  MPI_Buffer_attach(space, byte_count);
  MPI_Start(&persistent);
  MPI_Recv(received, 2, MPI_INT, 1 - rank, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&persistent, MPI_STATUS_IGNORE);
  MPI_Request_free(&persistent);
  MPI_Type_free(&strided);
  MPI_Finalize(); /* detaches the buffer */
  int is_wrong = detached != space || detached_bytes != byte_count;
  free(space);
  return is_wrong;
}
