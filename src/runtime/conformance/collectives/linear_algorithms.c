#include "runtime/conformance/collectives/linear_algorithms.h"

#include "runtime/conformance/collectives/shared_result.h"
#include "runtime/conformance/datatypes/packing.h"

/* What a request keeps until it is complete. */
struct linear_state {
  struct shared_result* result;
  char* scratch; /* the blocks that are sent in place, or the bytes of transfers that only take time */
};

struct transfer_plan {
  const struct collective_shape* shape;
  struct request* request;
  struct linear_state* state;
  int root; /* of a member that is not the root */
  int tag;
};

static int finish_collective(void* context, [[maybe_unused]] MPI_Status* status)
{
  struct linear_state* state = context;
  int error = shared_result_fetch_output(state->result);
  shared_result_free(state->result);
  g_free(state->scratch);
  g_free(state);
  return error;
}

static struct typed_buffer make_byte_buffer(const char* address, int64_t byte_count)
{
  return typed_buffer_from_arguments(address, byte_count, MPI_BYTE);
}

static void add_send(const struct transfer_plan* plan, struct typed_buffer block, int transport_rank)
{
  request_add_send(plan->request, block, plan->shape->communicator, transport_rank, plan->tag);
}

static void add_receive(const struct transfer_plan* plan, struct typed_buffer block, int transport_rank)
{
  request_add_receive(plan->request, block, plan->shape->communicator, transport_rank, plan->tag);
}

/* Messages between two ranks match in order. A periodic dimension of size 1 or 2 has the same neighbor in both
 * directions, so the receives of each dimension are posted in reverse. */
static void add_neighbor_transfers(const struct transfer_plan* plan)
{
  const struct neighbors* neighbors = plan->shape->neighbors;
  for (int i = 0; i < neighbors->source_count; i++) {
    int index = neighbors->is_cartesian ? i ^ 1 : i;
    add_receive(plan, block_list_get_block(&plan->shape->receive, index), neighbors->sources[index]);
  }
  for (int i = 0; i < neighbors->destination_count; i++)
    add_send(plan, block_list_get_block(&plan->shape->send, i), neighbors->destinations[i]);
}

/* The receives overwrite the blocks of an in-place exchange, so those are sent from a copy. */
static void copy_send_blocks(const struct transfer_plan* plan)
{
  const struct block_list* send = &plan->shape->send;
  int64_t byte_count = 0;
  for (int i = 0; i < send->block_count; i++)
    byte_count += typed_buffer_get_size(block_list_get_block(send, i));
  char* position = plan->state->scratch = g_malloc((size_t)byte_count + 1);
  for (int i = 0; i < send->block_count; i++) {
    struct typed_buffer block = block_list_get_block(send, i);
    packing_pack_bytes(block, 0, typed_buffer_get_size(block), position);
    position += typed_buffer_get_size(block);
  }
}

static void add_transfers_with_all_peers(const struct transfer_plan* plan)
{
  const struct collective_shape* shape = plan->shape;
  const struct communicator* communicator = shape->communicator;
  int own_index = communicator->is_inter ? -1 : communicator->rank;
  bool is_sending = shape->pattern != PATTERN_GATHER;
  bool is_receiving = !collective_pattern_is_sent_by_root(shape->pattern);
  if (shape->pattern == PATTERN_ALLTOALL && shape->send.is_in_place)
    copy_send_blocks(plan);
  if (own_index >= 0 && shape->send.block_count > 0 && shape->receive.block_count > 0 && !shape->send.is_in_place)
    packing_copy_buffer(block_list_get_block(&shape->send, own_index),
                        block_list_get_block(&shape->receive, own_index));
  for (int peer = 0; is_receiving && peer < communicator->peers->size; peer++) {
    if (peer != own_index)
      add_receive(plan, block_list_get_block(&shape->receive, peer), communicator->peer_offset + peer);
  }
  const char* copy = plan->state->scratch;
  for (int peer = 0; is_sending && peer < communicator->peers->size; peer++) {
    struct typed_buffer block = block_list_get_block(&shape->send, peer);
    if (copy != nullptr) {
      block = make_byte_buffer(copy, typed_buffer_get_size(block));
      copy += block.count;
    }
    if (peer != own_index)
      add_send(plan, block, communicator->peer_offset + peer);
  }
}

static void add_transfer_with_root(const struct transfer_plan* plan)
{
  const struct collective_shape* shape = plan->shape;
  int transport_rank = shape->communicator->peer_offset + plan->root;
  if (shape->send.block_count > 0)
    add_send(plan, block_list_get_block(&shape->send, 0), transport_rank);
  else
    add_receive(plan, block_list_get_block(&shape->receive, 0), transport_rank);
}

/* The leader of a group receives the inputs, and passes each member of its group as many bytes as its output has. In a
 * scan that is the lowest rank. */
static void add_reduction_transfers(const struct transfer_plan* plan, const struct call* call)
{
  const struct collective_shape* shape = plan->shape;
  const struct communicator* communicator = shape->communicator;
  const struct block_list* input = shape->send.block_count > 0 ? &shape->send : &shape->receive;
  int64_t element_size = input->type->size;
  struct typed_buffer scratch = make_byte_buffer(nullptr, input->count * element_size);
  scratch.address = plan->state->scratch = g_malloc0((size_t)scratch.count + 1);
  bool has_root = shape->pattern == PATTERN_REDUCE;
  bool is_leader = has_root ? shape->role == MEMBER_ROOT : communicator->rank == 0;
  for (int peer = 0; is_leader && peer < communicator->peers->size; peer++) {
    if (communicator->is_inter || peer != communicator->rank)
      add_receive(plan, scratch, communicator->peer_offset + peer);
  }
  if (shape->send.block_count > 0 && (communicator->is_inter || !is_leader))
    add_send(plan, scratch, communicator->peer_offset + plan->root);
  if (has_root)
    return;
  if (!is_leader)
    add_receive(plan, scratch, communicator->local_offset);
  const int* counts = call_get_pointer(call, P_COUNTS);
  for (int member = 1; is_leader && member < communicator->size; member++) {
    scratch.count = (counts != nullptr ? counts[member] : call_get_int(call, P_COUNT)) * element_size;
    add_send(plan, scratch, communicator->local_offset + member);
  }
}

static void start_reduction(const struct transfer_plan* plan, struct collective* collective)
{
  shared_result_store_input(collective);
  plan->state->result = shared_result_create(collective);
  if (plan->shape->pattern != PATTERN_REDUCE)
    collective_await_members(collective->shared, plan->request);
  add_reduction_transfers(plan, collective->call);
}

int linear_algorithms_run_collective(struct collective* collective, int tag)
{
  const struct collective_shape* shape = &collective->shape;
  struct linear_state* state = g_new0(struct linear_state, 1);
  struct transfer_plan plan = {shape, request_new(shape->communicator, finish_collective, state), state,
                               call_get_int(collective->call, P_ROOT), tag};
  if (shape->role == MEMBER_IDLE)
    return request_wait_or_publish(plan.request, collective->request_variable, MPI_STATUS_IGNORE);
  if (collective->op != nullptr)
    start_reduction(&plan, collective);
  else if (shape->neighbors != nullptr)
    add_neighbor_transfers(&plan);
  else if (shape->role == MEMBER_NON_ROOT && call_has_parameter(collective->call, P_ROOT))
    add_transfer_with_root(&plan);
  else
    add_transfers_with_all_peers(&plan);
  return request_wait_or_publish(plan.request, collective->request_variable, MPI_STATUS_IGNORE);
}
