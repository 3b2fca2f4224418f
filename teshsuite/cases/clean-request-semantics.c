/* The completion calls, persistent and generalized requests, and exchanges have the results of the standard. */
/* RANKS 4 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD
enum { UNTOUCHED = 12345, LARGE_COUNT = 50000 };

static int rank, partner;

static int get_count(const MPI_Status* status, MPI_Datatype type)
{
  int count;
  MPI_Get_count(status, type, &count);
  return count;
}

static void check_status(const MPI_Status* status, int source, int tag, int count)
{
  int is_cancelled;
  MPI_Test_cancelled(status, &is_cancelled);
  assert(status->MPI_SOURCE == source && status->MPI_TAG == tag && get_count(status, MPI_INT) == count);
  assert(!is_cancelled);
}

static void check_inactive_requests(void)
{
  int value, flag = 0, index = 0, count = 0, indices[2];
  MPI_Request requests[2] = {MPI_REQUEST_NULL};
  MPI_Status statuses[2];
  MPI_Recv_init(&value, 1, MPI_INT, partner, 0, WORLD, &requests[1]);
  for (int i = 0; i < 2; i++) {
    MPI_Wait(&requests[i], statuses);
    check_status(statuses, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
    flag = 0;
    MPI_Test(&requests[i], &flag, MPI_STATUS_IGNORE);
    assert(flag);
    MPI_Request_get_status(requests[i], &flag, statuses);
    assert(flag && statuses[0].MPI_SOURCE == MPI_ANY_SOURCE);
  }
  MPI_Waitany(0, requests, &index, MPI_STATUS_IGNORE);
  assert(index == MPI_UNDEFINED);
  MPI_Testany(2, requests, &index, &flag, statuses);
  assert(flag && index == MPI_UNDEFINED);
  MPI_Waitsome(2, requests, &count, indices, statuses);
  assert(count == MPI_UNDEFINED);
  MPI_Testsome(2, requests, &count, indices, statuses);
  assert(count == MPI_UNDEFINED);
  MPI_Testall(2, requests, &flag, statuses);
  assert(flag && requests[1] != MPI_REQUEST_NULL);
  MPI_Request_free(&requests[1]);
}

static void check_null_process(void)
{
  int flag = 0, index;
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Recv_init(NULL, 1, MPI_INT, MPI_PROC_NULL, 3, WORLD, &requests[0]);
  MPI_Start(&requests[0]);
  MPI_Irecv(NULL, 1, MPI_INT, MPI_PROC_NULL, 3, WORLD, &requests[1]);
  for (int i = 0; i < 2; i++) {
    MPI_Testany(2, requests, &index, &flag, statuses);
    assert(flag && index != MPI_UNDEFINED);
    check_status(statuses, MPI_PROC_NULL, MPI_ANY_TAG, 0);
  }
  assert(requests[1] == MPI_REQUEST_NULL);
  MPI_Request_free(&requests[0]);
  MPI_Isend(&rank, 1, MPI_INT, MPI_PROC_NULL, 3, WORLD, &requests[0]);
  MPI_Request_free(&requests[0]);
}

/* Each call finds the transfer although the barrier before it in the array cannot complete. */
static void check_mixed_arrays(void)
{
  for (int call = 0; call < 4; call++) {
    int received = -1, flag = 0, count = 0, indices[2];
    MPI_Request requests[2];
    MPI_Status statuses[2];
    if (rank == 0) {
      MPI_Ibarrier(WORLD, &requests[0]);
      MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &requests[1]);
      if (call == 0)
        MPI_Waitany(2, requests, indices, statuses);
      if (call == 1)
        MPI_Waitsome(2, requests, &count, indices, statuses);
      while (call == 2 && !flag)
        MPI_Testany(2, requests, indices, &flag, statuses);
      while (call == 3 && count == 0)
        MPI_Testsome(2, requests, &count, indices, statuses);
      assert(indices[0] == 1 && received == call && requests[1] == MPI_REQUEST_NULL);
      check_status(statuses, 1, 8, 1);
      MPI_Irecv(&received, 1, MPI_INT, 1, 9, WORLD, &requests[1]);
      MPI_Send(NULL, 0, MPI_INT, 1, 8, WORLD);
      MPI_Waitany(2, requests, indices, statuses);
      assert(indices[0] == 0);
      MPI_Request_get_status(requests[1], &flag, statuses);
      assert(!flag);
      MPI_Send(NULL, 0, MPI_INT, 1, 9, WORLD);
      MPI_Wait(&requests[1], statuses);
    } else {
      if (rank == 1) {
        MPI_Send(&call, 1, MPI_INT, 0, 8, WORLD);
        MPI_Recv(NULL, 0, MPI_INT, 0, 8, WORLD, statuses);
      }
      MPI_Ibarrier(WORLD, &requests[0]);
      MPI_Wait(&requests[0], statuses);
      if (rank == 1) {
        MPI_Recv(NULL, 0, MPI_INT, 0, 9, WORLD, statuses);
        MPI_Send(&call, 1, MPI_INT, 0, 9, WORLD);
      }
    }
  }
  MPI_Barrier(WORLD);
}

static void check_errors(void)
{
  int sent[2] = {7, 8}, received[3] = {0, UNTOUCHED, 0};
  MPI_Comm comm;
  MPI_Request requests[3];
  MPI_Status statuses[3] = {{.MPI_ERROR = UNTOUCHED}};
  MPI_Comm_dup(WORLD, &comm);
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  assert(MPI_Sendrecv(sent, 2, MPI_INT, partner, 0, received, 1, MPI_INT, partner, 0, comm, statuses) ==
         MPI_ERR_TRUNCATE);
  assert(statuses[0].MPI_ERROR == UNTOUCHED && received[1] == UNTOUCHED);
  assert(MPI_Sendrecv(sent, 2, MPI_INT, rank, 0, received, 1, MPI_INT, rank, 0, comm, statuses) == MPI_ERR_TRUNCATE);
  assert(MPI_Sendrecv(sent, 1, MPI_INT, partner, 0, received, 1, MPI_FLOAT, partner, 0, comm, statuses) ==
         MPI_ERR_TYPE);
  assert(MPI_Sendrecv(sent, 1, MPI_DATATYPE_NULL, partner, 0, received, 1, MPI_INT, partner, 0, comm, statuses) ==
         MPI_ERR_TYPE);

  MPI_Irecv(&received[0], 1, MPI_INT, partner, 1, comm, &requests[0]);
  MPI_Irecv(&received[2], 1, MPI_INT, partner, 2, comm, &requests[1]);
  MPI_Send(sent, 1, MPI_INT, partner, 1, comm);
  MPI_Send(sent, 2, MPI_INT, partner, 2, comm);
  MPI_Recv_init(&received[1], 1, MPI_INT, partner, 3, comm, &requests[2]);
  MPI_Start(&requests[2]);
  assert(MPI_Start(&requests[2]) == MPI_ERR_REQUEST);
  MPI_Send(sent, 1, MPI_INT, partner, 3, comm);
  MPI_Comm_free(&comm);
  assert(MPI_Waitall(3, requests, statuses) == MPI_ERR_IN_STATUS);
  assert(statuses[0].MPI_ERROR == MPI_SUCCESS && statuses[1].MPI_ERROR == MPI_ERR_TRUNCATE);
  assert(requests[1] == MPI_REQUEST_NULL && received[1] == 7);
  MPI_Request_free(&requests[2]);
}

static void check_freed_requests(void)
{
  int* sent = malloc(LARGE_COUNT * sizeof(int));
  int* received = calloc(2UL * LARGE_COUNT, sizeof(int));
  MPI_Datatype strided;
  MPI_Request request;
  for (int i = 0; i < LARGE_COUNT; i++)
    sent[i] = i + 1;
  MPI_Type_vector(LARGE_COUNT, 1, 2, MPI_INT, &strided);
  MPI_Type_commit(&strided);
  MPI_Irecv(received, 1, strided, partner, 4, WORLD, &request);
  MPI_Request_free(&request);
  MPI_Type_free(&strided);
  MPI_Isend(sent, LARGE_COUNT - 1, MPI_INT, partner, 4, WORLD, &request);
  MPI_Request_free(&request);
  MPI_Barrier(WORLD);
  assert(received[2] == 2 && received[3] == 0 && received[2 * LARGE_COUNT - 4] == LARGE_COUNT - 1);
  assert(received[2 * LARGE_COUNT - 2] == 0);
  MPI_Barrier(WORLD);
  free(sent);
  free(received);
}

struct callback_counts {
  int query_count, free_count, cancel_count, was_complete;
};

static int query_status(void* counts, MPI_Status* status)
{
  ((struct callback_counts*)counts)->query_count++;
  status->MPI_SOURCE = 5;
  status->MPI_TAG = 6;
  MPI_Status_set_elements(status, MPI_INT, 7);
  return MPI_Status_set_cancelled(status, 0);
}

static int free_state(void* counts)
{
  ((struct callback_counts*)counts)->free_count++;
  return MPI_SUCCESS;
}

static int cancel_request(void* counts, int is_complete)
{
  ((struct callback_counts*)counts)->cancel_count++;
  ((struct callback_counts*)counts)->was_complete = is_complete;
  return MPI_SUCCESS;
}

static void check_generalized_requests(void)
{
  struct callback_counts counts = {0};
  int flag, index;
  MPI_Request request;
  MPI_Status status;
  MPI_Grequest_start(query_status, free_state, cancel_request, &counts, &request);
  MPI_Testany(1, &request, &index, &flag, &status);
  MPI_Cancel(&request);
  assert(!flag && counts.query_count == 0 && counts.cancel_count == 1 && !counts.was_complete);
  MPI_Grequest_complete(request);
  MPI_Request_get_status(request, &flag, MPI_STATUS_IGNORE);
  assert(flag && counts.query_count == 1 && counts.free_count == 0);
  MPI_Waitall(1, &request, &status);
  check_status(&status, 5, 6, 7);
  assert(request == MPI_REQUEST_NULL && counts.query_count == 2 && counts.free_count == 1);

  MPI_Grequest_start(query_status, free_state, cancel_request, &counts, &request);
  MPI_Request copy = request;
  MPI_Request_free(&request);
  assert(counts.free_count == 1);
  MPI_Grequest_complete(copy);
  assert(counts.query_count == 2 && counts.free_count == 2);
}

static void check_exchanges(void)
{
  int first = 1, second = 2, received, values[4] = {rank, -1, rank + 10, -1};
  MPI_Request request;
  MPI_Status status;
  MPI_Sendrecv(&first, 1, MPI_INT, rank, 5, &received, 1, MPI_INT, rank, MPI_ANY_TAG, WORLD, &status);
  check_status(&status, rank, 5, 1);

  /* The earlier message is received first. */
  char buffer[sizeof(int) + MPI_BSEND_OVERHEAD], *detached;
  int size;
  MPI_Buffer_attach(buffer, sizeof buffer);
  MPI_Bsend(&first, 1, MPI_INT, rank, 5, WORLD);
  MPI_Irecv(&values[1], 1, MPI_INT, rank, 6, WORLD, &request);
  MPI_Sendrecv(&second, 1, MPI_INT, rank, 6, &received, 1, MPI_INT, rank, MPI_ANY_TAG, WORLD, &status);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  assert(received == first && values[1] == second);
  MPI_Buffer_detach(&detached, &size);
  assert(detached == buffer && size == sizeof buffer);

  MPI_Datatype strided;
  MPI_Type_vector(2, 1, 2, MPI_INT, &strided);
  MPI_Type_commit(&strided);
  MPI_Sendrecv_replace(values, 1, strided, partner, 7, MPI_ANY_SOURCE, 7, WORLD, &status);
  assert(values[0] == partner && values[1] == second && values[2] == partner + 10);
  MPI_Sendrecv(&first, 1, MPI_INT, partner, 7, values, 1, strided, partner, 7, WORLD, &status);
  assert(values[0] == first && values[2] == partner + 10 && get_count(&status, strided) == MPI_UNDEFINED);
  MPI_Type_free(&strided);
  MPI_Sendrecv_replace(values, 0, MPI_INT, partner, 7, partner, 7, WORLD, &status);
  check_status(&status, partner, 7, 0);

  int* large = calloc(LARGE_COUNT, sizeof(int));
  large[LARGE_COUNT - 1] = rank;
  MPI_Sendrecv_replace(large, LARGE_COUNT, MPI_INT, (rank + 1) % 4, 10, (rank + 3) % 4, 10, WORLD, &status);
  assert(large[LARGE_COUNT - 1] == (rank + 3) % 4);
  free(large);
}

/* As in MPICH, a transfer of no elements needs no datatype. */
static void check_empty_transfers_without_type(void)
{
  int value = UNTOUCHED;
  MPI_Request request;
  MPI_Status status;
  MPI_Irecv(NULL, 0, MPI_DATATYPE_NULL, MPI_PROC_NULL, 11, WORLD, &request);
  MPI_Wait(&request, &status);
  check_status(&status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
  MPI_Isend(NULL, 0, MPI_DATATYPE_NULL, partner, 11, WORLD, &request);
  MPI_Recv(&value, 1, MPI_INT, partner, 11, WORLD, &status);
  check_status(&status, partner, 11, 0);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Sendrecv(NULL, 0, MPI_DATATYPE_NULL, partner, 12, NULL, 0, MPI_DATATYPE_NULL, partner, 12, WORLD, &status);
  check_status(&status, partner, 12, 0);
  assert(value == UNTOUCHED);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  partner = rank ^ 1;
  check_inactive_requests();
  check_null_process();
  check_mixed_arrays();
  check_errors();
  check_freed_requests();
  check_generalized_requests();
  check_exchanges();
  check_empty_transfers_without_type();
  MPI_Finalize();
  return 0;
}
