/* Usage: operations PREFIX FIRST_SEED END_SEED. Runs the program of each seed on three ranks, and writes the log of
 * each request to the file PREFIX.RANK. */
#include "operations.h"

#include <sched.h>
#include <stdlib.h>

enum { RANK_COUNT = 3, OPERATION_COUNT = 24, SHARED_TAG_COUNT = 2, ATTACHED_BYTES = 4 << 20 };
enum comm_index { COMM_WORLD, COMM_REVERSED, COMM_INTER, COMM_COUNT };
enum send_mode { ISEND, ISSEND, IBSEND, FREED_ISEND, SEND_INIT, SSEND_INIT, BSEND_INIT, SEND_MODE_COUNT };
enum receive_mode { IRECV, PROBE, IPROBE, MPROBE, IMPROBE, RECV_INIT, RECEIVE_MODE_COUNT };
enum collective { BARRIER, BCAST, REDUCE, GATHER, SCATTER, ALLREDUCE, ALLGATHER, ALLTOALL, REDUCE_SCATTER, SCAN };

static struct program program;
static MPI_Comm comms[COMM_COUNT];
static MPI_Datatype strided_int;
static MPI_Op first_nonzero;

/* The persistent transfers. A slot is nullptr on the ranks that do not have that side. */
static struct restartable {
  struct slot* sides[2];
} restartables[OPERATION_COUNT];
static int restartable_count;

static int draw_shared(int limit)
{
  return draw_number(&program.shared_state, limit);
}

/* The intercommunicator connects world rank 1 to the others. */
static int get_comm_rank(enum comm_index comm, int world_rank)
{
  if (comm == COMM_WORLD)
    return world_rank;
  return comm == COMM_REVERSED ? RANK_COUNT - 1 - world_rank : world_rank / 2;
}

static void fill_buffer(struct slot* slot)
{
  for (int i = 0; i < slot->length; i++)
    slot->buffer[i] = draw_number(&program.own_state, 4) * (1 + (i % 100));
}

/* The buffer has `count` elements of a random type. */
static struct slot* add_slot(enum slot_kind kind, int count)
{
  struct slot* slot = &program.slots[program.slot_count++];
  bool is_strided = kind != SLOT_COLLECTIVE && draw_number(&program.own_state, 3) == 0;
  int length = count * (is_strided ? 2 : 1);
  *slot = (struct slot){kind,
                        MPI_REQUEST_NULL,
                        .is_active = true,
                        .buffer = malloc(sizeof(int) * (length + 1)),
                        .length = length,
                        .type = is_strided ? strided_int : MPI_INT};
  fill_buffer(slot);
  return slot;
}

static struct slot* post_send(enum send_mode mode, int count, int destination, int tag, MPI_Comm comm)
{
  static typeof(MPI_Isend)* const functions[] = {MPI_Isend,     MPI_Issend,     MPI_Ibsend,    MPI_Isend,
                                                 MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init};
  struct slot* slot = add_slot(SLOT_SEND, count);
  append_to_log(slot, "send mode=%d", mode);
  functions[mode](slot->buffer, count, slot->type, destination, tag, comm, &slot->request);
  slot->is_persistent = mode >= SEND_INIT;
  if (slot->is_persistent)
    MPI_Start(&slot->request);
  if (mode == FREED_ISEND) {
    MPI_Request_free(&slot->request);
    slot->is_active = false;
  }
  return slot;
}

static struct slot* post_receive(enum receive_mode mode, int count, int source, int tag, MPI_Comm comm)
{
  struct slot* slot = add_slot(SLOT_RECEIVE, count);
  MPI_Message message = MPI_MESSAGE_NULL;
  MPI_Status status;
  append_to_log(slot, "receive mode=%d", mode);
  if (mode == PROBE)
    MPI_Probe(source, tag, comm, &status);
  if (mode == MPROBE)
    MPI_Mprobe(source, tag, comm, &message, &status);
  for (int is_found = 0; mode == IPROBE && !is_found; sched_yield())
    MPI_Iprobe(source, tag, comm, &is_found, &status);
  for (int is_found = 0; mode == IMPROBE && !is_found; sched_yield())
    MPI_Improbe(source, tag, comm, &is_found, &message, &status);
  if (mode != IRECV && mode != RECV_INIT)
    log_receive_status(slot, &status);
  slot->is_persistent = mode == RECV_INIT;
  if (mode == MPROBE || mode == IMPROBE)
    MPI_Imrecv(slot->buffer, count, slot->type, &message, &slot->request);
  else
    (slot->is_persistent ? MPI_Recv_init : MPI_Irecv)(slot->buffer, count, slot->type, source, tag, comm,
                                                      &slot->request);
  if (slot->is_persistent)
    MPI_Startall(1, &slot->request);
  return slot;
}

static int draw_count(void)
{
  return draw_shared(8) == 0 ? MAX_ELEMENTS : draw_shared(6);
}

static void add_transfer(int unique_tag)
{
  enum comm_index comm = draw_shared(COMM_COUNT);
  int sender = draw_shared(RANK_COUNT);
  int receiver = 1;
  if (comm != COMM_INTER)
    receiver = draw_shared(RANK_COUNT);
  else if (sender == 1)
    receiver = 2 * draw_shared(2);
  int count = draw_count();
  int capacity = count + draw_shared(3);
  enum send_mode send_mode = draw_shared(SEND_MODE_COUNT);
  enum receive_mode receive_mode =
      send_mode >= SEND_INIT && draw_shared(4) != 0 ? RECV_INIT : draw_shared(RECEIVE_MODE_COUNT);
  bool has_any_source = draw_shared(4) == 0;
  bool has_any_tag = !has_any_source && draw_shared(3) == 0;
  int tag = has_any_source ? unique_tag : draw_shared(SHARED_TAG_COUNT);
  struct restartable transfer = {};
  if (program.rank == sender)
    transfer.sides[0] = post_send(send_mode, count, get_comm_rank(comm, receiver), tag, comms[comm]);
  if (program.rank == receiver)
    transfer.sides[1] =
        post_receive(receive_mode, capacity, has_any_source ? MPI_ANY_SOURCE : get_comm_rank(comm, sender),
                     has_any_tag ? MPI_ANY_TAG : tag, comms[comm]);
  if (send_mode >= SEND_INIT && receive_mode == RECV_INIT)
    restartables[restartable_count++] = transfer;
}

static void restart_transfer(void)
{
  const struct restartable* transfer = restartable_count > 0 ? &restartables[draw_shared(restartable_count)] : nullptr;
  for (int i = 0; transfer != nullptr && i < 2; i++) {
    struct slot* slot = transfer->sides[i];
    if (slot == nullptr)
      continue;
    complete_slot(slot);
    fill_buffer(slot);
    MPI_Start(&slot->request);
    slot->is_active = true;
  }
}

/* A transfer with MPI_PROC_NULL, or a receive that is cancelled. */
static void add_local_operation(int unique_tag)
{
  MPI_Comm comm = comms[draw_number(&program.own_state, COMM_COUNT)];
  int variant = draw_number(&program.own_state, 4);
  if (variant == 0) {
    post_send(draw_number(&program.own_state, SEND_MODE_COUNT), 2, MPI_PROC_NULL, 0, comm)->has_null_peer = true;
  } else if (variant == 1) {
    post_receive(draw_number(&program.own_state, RECEIVE_MODE_COUNT), 2, MPI_PROC_NULL, 0, comm)->has_null_peer = true;
  } else {
    enum receive_mode mode = draw_number(&program.own_state, 2) == 0 ? IRECV : RECV_INIT;
    MPI_Cancel(&post_receive(mode, 2, variant == 2 ? MPI_ANY_SOURCE : 0, unique_tag, comm)->request);
  }
}

/* The slot's buffer holds the input, and then the output. */
static void add_collective(void)
{
  enum comm_index index = draw_shared(COMM_COUNT);
  enum collective collective = draw_shared(index == COMM_INTER ? SCAN : SCAN + 1);
  int count = draw_count();
  int world_root = draw_shared(RANK_COUNT);
  MPI_Op op = draw_shared(2) == 0 ? MPI_SUM : first_nonzero;
  MPI_Comm comm = comms[index];
  int root = get_comm_rank(index, world_root);
  if (index == COMM_INTER && world_root % 2 == program.rank % 2)
    root = world_root == program.rank ? MPI_ROOT : MPI_PROC_NULL;
  struct slot* slot = add_slot(SLOT_COLLECTIVE, 2 * RANK_COUNT * count);
  int* in = slot->buffer;
  int* out = in + ((long)RANK_COUNT * count);
  MPI_Request* request = &slot->request;
  append_to_log(slot, "collective=%d comm=%d", collective, index);
  if (collective == BARRIER)
    MPI_Ibarrier(comm, request);
  else if (collective == BCAST)
    MPI_Ibcast(out, count, MPI_INT, root, comm, request);
  else if (collective == REDUCE)
    MPI_Ireduce(in, out, count, MPI_INT, op, root, comm, request);
  else if (collective == GATHER)
    MPI_Igather(in, count, MPI_INT, out, count, MPI_INT, root, comm, request);
  else if (collective == SCATTER)
    MPI_Iscatter(in, count, MPI_INT, out, count, MPI_INT, root, comm, request);
  else if (collective == ALLREDUCE)
    MPI_Iallreduce(in, out, count, MPI_INT, op, comm, request);
  else if (collective == ALLGATHER)
    MPI_Iallgather(in, count, MPI_INT, out, count, MPI_INT, comm, request);
  else if (collective == ALLTOALL)
    MPI_Ialltoall(in, count, MPI_INT, out, count, MPI_INT, comm, request);
  else if (collective == REDUCE_SCATTER)
    MPI_Ireduce_scatter_block(in, out, index == COMM_INTER && program.rank == 1 ? 2 * count : count, MPI_INT, op, comm,
                              request);
  else
    MPI_Iscan(in, out, count, MPI_INT, op, comm, request);
}

static void run_program(int seed, FILE* log)
{
  program.shared_state = (uint64_t)seed;
  program.own_state = ((uint64_t)seed << 32) + (uint64_t)program.rank + 1;
  program.slot_count = restartable_count = 0;
  for (int i = 0; i < OPERATION_COUNT; i++) {
    int choice = draw_shared(12);
    if (choice < 5)
      add_transfer(SHARED_TAG_COUNT + i);
    else if (choice < 7)
      restart_transfer();
    else if (choice < 8)
      add_local_operation(SHARED_TAG_COUNT + i);
    else if (choice < 11)
      add_collective();
    else
      MPI_Barrier(comms[draw_shared(COMM_INTER)]);
    if (draw_number(&program.own_state, 5) == 0)
      complete_requests(&program, false);
  }
  complete_requests(&program, true);
  MPI_Barrier(MPI_COMM_WORLD); /* after which the sends whose requests were freed are complete */
  for (struct slot* slot = program.slots; slot < program.slots + program.slot_count; slot++) {
    fprintf(log, "%d %s\n", seed, slot->log);
    if (slot->is_persistent)
      MPI_Request_free(&slot->request);
    free(slot->buffer);
  }
  fflush(log);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the prototype is MPI_User_function */
static void select_first_nonzero(void* in, void* inout, int* count, [[maybe_unused]] MPI_Datatype* type)
{
  for (int i = 0; i < *count; i++) {
    if (((int*)in)[i] != 0)
      ((int*)inout)[i] = ((int*)in)[i];
  }
}

int main(int argc, char** argv)
{
  static char attached[ATTACHED_BYTES];
  MPI_Comm group;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &program.rank);
  comms[COMM_WORLD] = MPI_COMM_WORLD;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -program.rank, &comms[COMM_REVERSED]);
  MPI_Comm_split(MPI_COMM_WORLD, program.rank % 2, program.rank, &group);
  MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, 1 - (program.rank % 2), 0, &comms[COMM_INTER]);
  MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &strided_int);
  MPI_Type_commit(&strided_int);
  MPI_Op_create(select_first_nonzero, 0, &first_nonzero);
  char path[FILENAME_MAX];
  snprintf(path, sizeof path, "%s.%d", argv[1], program.rank);
  FILE* log = fopen(path, "w");
  for (long seed = strtol(argv[2], nullptr, 10); seed < strtol(argv[3], nullptr, 10); seed++) {
    void* detached = nullptr;
    int detached_bytes = 0;
    MPI_Buffer_attach(attached, sizeof attached);
    run_program((int)seed, log);
    MPI_Buffer_detach((void*)&detached, &detached_bytes);
  }
  fclose(log);
  MPI_Op_free(&first_nonzero);
  MPI_Type_free(&strided_int);
  MPI_Comm_free(&comms[COMM_INTER]);
  MPI_Comm_free(&comms[COMM_REVERSED]);
  MPI_Comm_free(&group);
  MPI_Finalize();
}
