/* Matched probes and cancellations keep the order of the other messages, on an intercommunicator too. */
/* RANKS 4 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

enum { LARGE_COUNT = 50000, MESSAGE_COUNT = 5 };

static int is_cancelled(MPI_Request* request)
{
  int flag;
  MPI_Status status;
  MPI_Cancel(request);
  MPI_Wait(request, &status);
  MPI_Test_cancelled(&status, &flag);
  return flag;
}

static int receive_value(MPI_Comm comm, int source, int tag)
{
  int value;
  MPI_Recv(&value, 1, MPI_INT, source, tag, comm, MPI_STATUS_IGNORE);
  return value;
}

static void check_matched_order(MPI_Comm comm, int peer, int is_sender)
{
  int values[3] = {10, 11, 12}, flag = 0, count;
  MPI_Request requests[3];
  MPI_Message messages[2];
  MPI_Status status;
  if (is_sender) {
    for (int i = 0; i < 3; i++)
      MPI_Issend(&values[i], 1, MPI_INT, peer, 1, comm, &requests[i]);
    MPI_Wait(&requests[2], MPI_STATUS_IGNORE);
    MPI_Test(&requests[0], &flag, MPI_STATUS_IGNORE);
    assert(!flag); /* it is matched, but not yet received */
    MPI_Send(&flag, 1, MPI_INT, peer, 2, comm);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    return;
  }
  MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &messages[0], &status);
  MPI_Get_count(&status, MPI_INT, &count);
  assert(status.MPI_SOURCE == peer && status.MPI_TAG == 1 && count == 1);
  while (!flag)
    MPI_Improbe(peer, 1, comm, &flag, &messages[1], MPI_STATUS_IGNORE);
  assert(receive_value(comm, MPI_ANY_SOURCE, MPI_ANY_TAG) == 12);
  MPI_Probe(peer, MPI_ANY_TAG, comm, &status);
  assert(status.MPI_TAG == 2 && receive_value(comm, peer, 2) == 0);
  MPI_Imrecv(&values[0], 1, MPI_INT, &messages[1], requests);
  MPI_Mrecv(&values[1], 2, MPI_INT, &messages[0], &status);
  assert(status.MPI_SOURCE == peer && status.MPI_TAG == 1);
  MPI_Wait(requests, &status);
  assert(values[0] == 11 && values[1] == 10 && status.MPI_TAG == 1);
  assert(messages[0] == MPI_MESSAGE_NULL && messages[1] == MPI_MESSAGE_NULL);
}

/* The sends at index 0, 2 and 3 are cancelled, the last of them first. */
static void check_cancelled_sends(MPI_Comm comm, int peer, int is_sender, int count)
{
  int* values = calloc((size_t)count * MESSAGE_COUNT, sizeof(int));
  MPI_Request requests[MESSAGE_COUNT];
  for (int i = 0; i < MESSAGE_COUNT && is_sender; i++) {
    values[(size_t)i * count] = i;
    MPI_Isend(&values[(size_t)i * count], count, MPI_INT, peer, 3, comm, &requests[i]);
  }
  assert(!is_sender || (is_cancelled(&requests[3]) && is_cancelled(&requests[0]) && is_cancelled(&requests[2])));
  MPI_Barrier(comm);
  if (is_sender) {
    MPI_Waitall(MESSAGE_COUNT, requests, MPI_STATUSES_IGNORE);
  } else {
    for (int i = 0; i < 2; i++)
      MPI_Recv_init(&values[(size_t)i * count], count, MPI_INT, peer, 3, comm, &requests[i]);
    MPI_Startall(2, requests);
    assert(!is_cancelled(&requests[0]));
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    assert(values[0] == 1 && values[count] == 4);
    MPI_Start(&requests[0]);
    assert(is_cancelled(&requests[0]));
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
  }
  MPI_Barrier(comm);
  free(values);
}

/* The small message does not overtake the large one. */
static void check_tag_wildcard(MPI_Comm comm, int peer, int is_sender)
{
  int* values = calloc(LARGE_COUNT, sizeof(int));
  MPI_Request requests[2];
  MPI_Status status;
  for (int tag = 0; tag < 2 && is_sender; tag++)
    MPI_Isend(values, tag == 0 ? LARGE_COUNT : 1, MPI_INT, peer, tag, comm, &requests[tag]);
  MPI_Barrier(comm);
  for (int tag = 0; tag < 2 && !is_sender; tag++) {
    MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &status);
    assert(status.MPI_TAG == tag);
    MPI_Recv(values, LARGE_COUNT, MPI_INT, peer, MPI_ANY_TAG, comm, &status);
    assert(status.MPI_TAG == tag);
  }
  MPI_Waitall(is_sender ? 2 : 0, requests, MPI_STATUSES_IGNORE);
  free(values);
}

/* The first message goes to the first receive, whatever their capacities. */
static void check_receive_order(MPI_Comm comm, int peer, int is_sender)
{
  int* values = calloc(1 + LARGE_COUNT, sizeof(int));
  MPI_Request requests[2];
  for (int i = 0; i < 2 && !is_sender; i++)
    MPI_Irecv(&values[i], i == 0 ? 1 : LARGE_COUNT, MPI_INT, peer, 4, comm, &requests[i]);
  MPI_Barrier(comm);
  for (int value = 1; value <= 2 && is_sender; value++)
    MPI_Send(&value, 1, MPI_INT, peer, 4, comm);
  MPI_Waitall(is_sender ? 0 : 2, requests, MPI_STATUSES_IGNORE);
  assert(is_sender || (values[0] == 1 && values[1] == 2));
  free(values);
}

static void check_null_process(void)
{
  MPI_Message message;
  MPI_Status status;
  MPI_Mprobe(MPI_PROC_NULL, 0, MPI_COMM_WORLD, &message, &status);
  assert(message == MPI_MESSAGE_NO_PROC && status.MPI_SOURCE == MPI_PROC_NULL);
  MPI_Mrecv(NULL, 0, MPI_INT, &message, &status);
  assert(message == MPI_MESSAGE_NULL && status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG);
  MPI_Mprobe(MPI_PROC_NULL, 0, MPI_COMM_WORLD, &message, &status);
}

int main(int argc, char** argv)
{
  int rank;
  MPI_Comm half, comms[2];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank < 2 ? 2 : 0, 0, &comms[1]);
  comms[0] = MPI_COMM_WORLD;
  for (int i = 0; i < 4; i++) {
    MPI_Comm comm = comms[i / 2];
    int peer = comm == MPI_COMM_WORLD ? rank ^ 2 : rank % 2;
    int is_sender = (rank / 2 + i) % 2;
    check_matched_order(comm, peer, is_sender);
    check_cancelled_sends(comm, peer, is_sender, 1);
    check_cancelled_sends(comm, peer, is_sender, LARGE_COUNT);
    check_tag_wildcard(comm, peer, is_sender);
    check_receive_order(comm, peer, is_sender);
  }
  check_null_process();
  MPI_Comm_free(&comms[1]);
  MPI_Comm_free(&half);
  if (rank == 1) { /* rank 0 has terminated */
    MPI_Request requests[2];
    sleep(1);
    MPI_Isend(&rank, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Issend(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[1]);
    assert(is_cancelled(&requests[0]) && is_cancelled(&requests[1]));
  }
  MPI_Finalize();
  return 0;
}
