/* The first argument names a scenario. Most have a fault that SMPI's timing hides, on a line with a label comment. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

static int rank;
static int size;
static int cells[4];

static void leak_info(void)
{
  MPI_Info info;
  MPI_Info_create(&info); /* leak */
}

static int receive_from_any(void)
{
  MPI_Status status;
  MPI_Recv(cells, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &status);
  return status.MPI_SOURCE;
}

static void send_in_ring(void)
{
  MPI_Send(cells, 1, MPI_INT, (rank + 1) % size, 0, WORLD); /* send_in_ring */
  receive_from_any();
}

static void exchange_in_crossed_order(void)
{
  if (rank == 0) {
    MPI_Sendrecv(cells, 1, MPI_INT, 1, 0, cells + 1, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Send(cells, 1, MPI_INT, 1, 1, WORLD);
  } else if (rank == 1) {
    MPI_Send(cells, 1, MPI_INT, 0, 0, WORLD);
    MPI_Recv(cells, 1, MPI_INT, 0, 1, WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(cells, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
  }
}

static void exchange_with_invalid_source(void)
{
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  int error =
      MPI_Sendrecv(cells, 1, MPI_INT, (rank + 1) % size, 0, cells + 1, 1, MPI_INT, size, 0, WORLD, MPI_STATUS_IGNORE);
  puts(error == MPI_ERR_RANK ? "MPI_ERR_RANK" : "another result");
}

/* Correct code: the tags must arrive in the order of the sends. */
static void receive_tags_in_order(void)
{
  enum { TAGS = 16 };
  MPI_Request requests[TAGS];
  MPI_Status status;
  for (int tag = 0; tag < TAGS; tag++)
    MPI_Isend(cells, 1, MPI_INT, (rank + 1) % size, tag, WORLD, &requests[tag]);
  MPI_Barrier(WORLD);
  for (int tag = 0; tag < TAGS; tag++) {
    MPI_Recv(cells + 1, 1, MPI_INT, (rank + size - 1) % size, MPI_ANY_TAG, WORLD, &status);
    if (status.MPI_TAG != tag)
      MPI_Abort(WORLD, 1);
  }
  MPI_Waitall(TAGS, requests, MPI_STATUSES_IGNORE);
}

static void broadcast_before_send(void)
{
  if (rank == 1)
    receive_from_any();
  MPI_Bcast(cells + 1, 1, MPI_INT, 0, WORLD);
  if (rank == 0)
    MPI_Ssend(cells, 1, MPI_INT, 1, 0, WORLD);
}

static void swap_broadcast_roots(void)
{
  for (int i = 0; i < 2; i++)
    MPI_Bcast(cells, 1, MPI_INT, (i + rank) % 2, WORLD);
}

static void probe_without_send(void)
{
  if (rank == 0)
    MPI_Probe(1, 0, WORLD, MPI_STATUS_IGNORE);
}

/* Rank 1 sends to rank 0, and then triggers a send of rank 2 to rank 0. MPI does not order the two messages. */
static void relay_message(void)
{
  MPI_Request request;
  if (rank == 1) {
    MPI_Isend(cells, 1, MPI_INT, 0, 0, WORLD, &request);
    MPI_Send(cells, 1, MPI_INT, 2, 0, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else if (rank == 2) {
    receive_from_any();
    MPI_Send(cells, 1, MPI_INT, 0, 0, WORLD);
  } else if (rank == 0) {
    if (receive_from_any() == 2)
      leak_info();
    receive_from_any();
  }
}

static void order_by_sleeping(void)
{
  if (rank == 2)
    sleep(60);
  if (rank == 1 || rank == 2)
    MPI_Send(cells, 1, MPI_INT, 0, 0, WORLD);
  for (int i = 0; rank == 0 && i < 2; i++) {
    if (receive_from_any() == 2 && i == 0)
      abort(); /* order_by_sleeping */
  }
}

static void assume_waitany_order(void)
{
  MPI_Request requests[2];
  int index = 0;
  for (int i = 0; i < 2; i++)
    MPI_Irecv(&cells[i], 1, MPI_INT, rank, i, WORLD, &requests[i]);
  for (int i = 0; i < 2; i++)
    MPI_Ssend(&rank, 1, MPI_INT, rank, i, WORLD);
  MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
  if (index != 0)
    leak_info();
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void poll_with_limit(void)
{
  MPI_Request request;
  MPI_Irecv(cells, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &request); /* poll_with_limit */
  MPI_Send(&rank, 1, MPI_INT, (rank + 1) % size, 0, WORLD);
  MPI_Barrier(WORLD);
  for (int polls = 0, done = 0; polls < 100 && !done; polls++)
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

static void exit_late(void)
{
  if (rank == 1) {
    sleep(100);
    exit(0);
  }
}

static void leak_on_odd_size(void)
{
  if (size % 2 == 1 && rank == size - 1)
    leak_info();
}

/* Correct code: the last rank sends late, and MPI_Ibarrier must not complete before that message is received. */
static void exchange_with_ibarrier(void)
{
  MPI_Request send = MPI_REQUEST_NULL;
  MPI_Request barrier = MPI_REQUEST_NULL;
  if (rank == size - 1) {
    sleep(1);
    MPI_Issend(&rank, 1, MPI_INT, 1, 0, WORLD, &send);
  }
  int received = 0;
  for (int done = 0, flag = 0; !done;) {
    MPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &flag, MPI_STATUS_IGNORE);
    if (flag)
      received += receive_from_any() == size - 1;
    if (barrier != MPI_REQUEST_NULL) {
      MPI_Test(&barrier, &done, MPI_STATUS_IGNORE);
    } else {
      MPI_Testall(1, &send, &flag, MPI_STATUSES_IGNORE);
      if (flag)
        MPI_Ibarrier(WORLD, &barrier);
    }
  }
  if (received != (rank == 1))
    MPI_Abort(WORLD, 1);
}

/* Polls a send that completes only if it is buffered. */
static void poll_forever(void)
{
  MPI_Request request;
  MPI_Isend(&rank, 1, MPI_INT, (rank + 1) % size, 0, WORLD, &request);
  for (int done = 0; !done;)
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  receive_from_any();
}

static void print_arrivals(void)
{
  if (rank != 0)
    MPI_Send(cells, 1, MPI_INT, 0, 0, WORLD);
  for (int i = 1; rank == 0 && i < size; i++) {
    int source = receive_from_any();
    printf("%d at %.9f\n", source, MPI_Wtime());
  }
}

static long count_bytes(FILE* file)
{
  long count = 0;
  while (file != NULL && getc(file) != EOF)
    count++;
  return file == NULL ? -1 : count;
}

/* Aborts unless stdin and the files have the contents that they had before the first run. */
static void check_files(void)
{
  if (rank != 0)
    return;
  FILE* log = fopen("data/log.txt", "a+");
  FILE* new_file = fopen("result.txt", "wx");
  FILE* outside = fopen("../outside.txt", "r");
  if (count_bytes(stdin) != 200000 || count_bytes(log) != 4 || new_file == NULL || count_bytes(outside) != 2 ||
      remove("consumed.txt") != 0)
    abort();
  fputs("new\n", log);
  fclose(log);
  fclose(new_file);
  fclose(outside);
  puts("to stdout");
  fputs("to stderr\n", stderr);
}

/* A wildcard receive matches one of several messages. The second argument selects how the run then terminates. */
static const char* termination;

static void leave_sends_unmatched(void)
{
  MPI_Request request;
  if (rank == 0) {
    sleep(1);
    receive_from_any();
  } else {
    MPI_Issend(cells, 1, MPI_INT, 0, 0, WORLD, &request);
  }
  if (rank == 0 && strcmp(termination, "abort") == 0)
    MPI_Abort(WORLD, 1);
  if (rank != 0 && strcmp(termination, "finalized") != 0)
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static int status;

static void exit_by_arrival_order(void)
{
  if (rank == 1 || rank == 2)
    MPI_Send(cells, 1, MPI_INT, 0, 0, WORLD);
  for (int i = 0; rank == 0 && i < 2; i++)
    status = receive_from_any() == 2 ? 0 : 7;
}

#define SCENARIO(name) {#name, name}

int main(int argc, char** argv)
{
  static const struct {
    const char* name;
    void (*run)(void);
  } scenarios[] = {SCENARIO(send_in_ring),
                   SCENARIO(exit_late),
                   SCENARIO(exchange_in_crossed_order),
                   SCENARIO(exchange_with_invalid_source),
                   SCENARIO(receive_tags_in_order),
                   SCENARIO(broadcast_before_send),
                   SCENARIO(swap_broadcast_roots),
                   SCENARIO(probe_without_send),
                   SCENARIO(relay_message),
                   SCENARIO(order_by_sleeping),
                   SCENARIO(assume_waitany_order),
                   SCENARIO(poll_with_limit),
                   SCENARIO(leak_on_odd_size),
                   SCENARIO(exchange_with_ibarrier),
                   SCENARIO(poll_forever),
                   SCENARIO(print_arrivals),
                   SCENARIO(check_files),
                   SCENARIO(leave_sends_unmatched),
                   SCENARIO(exit_by_arrival_order)};
  MPI_Init(&argc, &argv);
  termination = argv[2];
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
    if (strcmp(argv[1], scenarios[i].name) == 0)
      scenarios[i].run();
  }
  MPI_Finalize();
  return status;
}
