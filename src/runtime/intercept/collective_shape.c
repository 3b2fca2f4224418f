#include "runtime/intercept/collective_shape.h"

#define BOTH_FORMS(blocking, nonblocking, pattern) [CALL_##blocking] = (pattern), [CALL_##nonblocking] = (pattern)

const enum collective_pattern collective_patterns[CALL_COUNT] = {
    BOTH_FORMS(Barrier, Ibarrier, PATTERN_BARRIER),
    BOTH_FORMS(Bcast, Ibcast, PATTERN_BROADCAST),
    BOTH_FORMS(Gather, Igather, PATTERN_GATHER),
    BOTH_FORMS(Gatherv, Igatherv, PATTERN_GATHER),
    BOTH_FORMS(Scatter, Iscatter, PATTERN_SCATTER),
    BOTH_FORMS(Scatterv, Iscatterv, PATTERN_SCATTER),
    BOTH_FORMS(Allgather, Iallgather, PATTERN_ALLGATHER),
    BOTH_FORMS(Allgatherv, Iallgatherv, PATTERN_ALLGATHER),
    BOTH_FORMS(Alltoall, Ialltoall, PATTERN_ALLTOALL),
    BOTH_FORMS(Alltoallv, Ialltoallv, PATTERN_ALLTOALL),
    BOTH_FORMS(Alltoallw, Ialltoallw, PATTERN_ALLTOALL),
    BOTH_FORMS(Neighbor_allgather, Ineighbor_allgather, PATTERN_NEIGHBOR_ALLGATHER),
    BOTH_FORMS(Neighbor_allgatherv, Ineighbor_allgatherv, PATTERN_NEIGHBOR_ALLGATHER),
    BOTH_FORMS(Neighbor_alltoall, Ineighbor_alltoall, PATTERN_NEIGHBOR_ALLTOALL),
    BOTH_FORMS(Neighbor_alltoallv, Ineighbor_alltoallv, PATTERN_NEIGHBOR_ALLTOALL),
    BOTH_FORMS(Neighbor_alltoallw, Ineighbor_alltoallw, PATTERN_NEIGHBOR_ALLTOALL),
    BOTH_FORMS(Reduce, Ireduce, PATTERN_REDUCE),
    BOTH_FORMS(Allreduce, Iallreduce, PATTERN_ALLREDUCE),
    BOTH_FORMS(Scan, Iscan, PATTERN_SCAN),
    BOTH_FORMS(Exscan, Iexscan, PATTERN_EXSCAN),
    BOTH_FORMS(Reduce_scatter, Ireduce_scatter, PATTERN_REDUCE_SCATTER),
    BOTH_FORMS(Reduce_scatter_block, Ireduce_scatter_block, PATTERN_REDUCE_SCATTER),
};

/* The roles of the parameters of one side. */
struct side_roles {
  enum role buffer, count, counts, displacements, wide_displacements, type, types;
};

static const struct side_roles send_roles = {
    P_SEND_BUFFER, P_SEND_COUNT, P_SEND_COUNTS, P_SEND_DISPLACEMENTS, P_SEND_BYTE_DISPLACEMENTS,
    P_SEND_TYPE,   P_SEND_TYPES};
static const struct side_roles receive_roles = {
    P_RECV_BUFFER, P_RECV_COUNT, P_RECV_COUNTS, P_RECV_DISPLACEMENTS, P_RECV_BYTE_DISPLACEMENTS,
    P_RECV_TYPE,   P_RECV_TYPES};

/* The numbers of blocks that a member sends and receives. */
struct block_counts {
  int send, receive;
};

static struct block_counts count_rooted_blocks(const struct collective_shape* shape)
{
  int peer_count = shape->communicator->peers->size;
  bool is_root = shape->role == MEMBER_ROOT;
  int as_member = !is_root || !shape->communicator->is_inter;
  switch (shape->pattern) {
    case PATTERN_BROADCAST:
      return (struct block_counts){is_root, !is_root};
    case PATTERN_GATHER:
      return (struct block_counts){as_member, is_root ? peer_count : 0};
    case PATTERN_SCATTER:
      return (struct block_counts){is_root ? peer_count : 0, as_member};
    default:
      return (struct block_counts){as_member, is_root};
  }
}

static struct block_counts count_neighbor_blocks(const struct collective_shape* shape)
{
  if (shape->neighbors == nullptr)
    return (struct block_counts){};
  int destination_count = shape->neighbors->destination_count;
  return (struct block_counts){shape->pattern == PATTERN_NEIGHBOR_ALLGATHER ? destination_count > 0 : destination_count,
                               shape->neighbors->source_count};
}

static struct block_counts count_blocks(const struct collective_shape* shape)
{
  int peer_count = shape->communicator->peers->size;
  switch (shape->pattern) {
    case PATTERN_BROADCAST:
    case PATTERN_GATHER:
    case PATTERN_SCATTER:
    case PATTERN_REDUCE:
      return count_rooted_blocks(shape);
    case PATTERN_ALLGATHER:
      return (struct block_counts){1, peer_count};
    case PATTERN_ALLTOALL:
      return (struct block_counts){peer_count, peer_count};
    case PATTERN_NEIGHBOR_ALLGATHER:
    case PATTERN_NEIGHBOR_ALLTOALL:
      return count_neighbor_blocks(shape);
    case PATTERN_EXSCAN:
      return (struct block_counts){1, shape->communicator->rank != 0};
    default:
      return (struct block_counts){1, 1};
  }
}

static struct block_list read_side(const struct call* call, const struct side_roles* roles, int block_count)
{
  if (block_count == 0)
    return (struct block_list){};
  const void* argument = call_get_pointer(call, roles->buffer);
  if (argument == MPI_IN_PLACE)
    return (struct block_list){.is_in_place = true};
  bool has_types = call_has_parameter(call, roles->types);
  return (struct block_list){argument,
                             block_count,
                             .has_counts = call_has_parameter(call, roles->counts),
                             .has_types = has_types,
                             .count = call_get_int(call, roles->count),
                             .counts = call_get_pointer(call, roles->counts),
                             .displacements = call_get_pointer(call, roles->displacements),
                             .wide_displacements = call_get_pointer(call, roles->wide_displacements),
                             .type = has_types ? nullptr : datatype_from_handle(call_get_pointer(call, roles->type)),
                             .types = call_get_pointer(call, roles->types)};
}

static void describe_input_in_place(struct collective_shape* shape, const struct call* call)
{
  struct block_list* send = &shape->send;
  if (shape->pattern == PATTERN_ALLTOALL) {
    *send = shape->receive;
  } else if (collective_pattern_is_reduction(shape->pattern)) {
    if (shape->pattern != PATTERN_REDUCE || shape->role == MEMBER_ROOT)
      *send = read_side(call, &receive_roles, 1);
  } else if (shape->pattern == PATTERN_ALLGATHER && shape->receive.block_count > 0 &&
             block_list_has_arrays(&shape->receive)) {
    struct typed_buffer block = block_list_get_block(&shape->receive, shape->communicator->rank);
    *send = (struct block_list){block.address, 1, .count = block.count, .type = block.type};
  }
  send->is_in_place = true;
}

/* The input has the elements of all local members, and the rank receives its own. */
static void describe_reduce_scatter(struct collective_shape* shape, const struct call* call)
{
  const int* counts = call_get_pointer(call, P_COUNTS);
  int rank = shape->communicator->rank;
  shape->send.has_counts = shape->receive.has_counts = false;
  if (counts == nullptr) {
    shape->result_offset = rank * shape->send.count;
    shape->send.count *= shape->communicator->size;
    return;
  }
  for (int i = 0; i < shape->communicator->size; i++) {
    if (i == rank)
      shape->result_offset = shape->send.count;
    shape->send.count += counts[i];
  }
  shape->receive.count = counts[rank];
}

void collective_shape_init(struct collective_shape* shape, const struct call* call, struct communicator* communicator,
                           enum member_role role)
{
  *shape = (struct collective_shape){collective_patterns[call->row->id], role, communicator};
  if (shape->pattern == PATTERN_BARRIER || role >= MEMBER_IDLE)
    return;
  if (collective_pattern_is_neighborhood(shape->pattern))
    shape->neighbors = communicator_get_neighbors(communicator);
  struct block_counts counts = count_blocks(shape);
  shape->send = read_side(call, &send_roles, counts.send);
  shape->receive = read_side(call, &receive_roles, counts.receive);
  if (shape->send.is_in_place && !communicator->is_inter)
    describe_input_in_place(shape, call);
  if (shape->pattern == PATTERN_REDUCE_SCATTER)
    describe_reduce_scatter(shape, call);
}

bool block_list_has_arrays(const struct block_list* list)
{
  return !list->has_counts ||
         (list->counts != nullptr && (list->displacements != nullptr || list->wide_displacements != nullptr) &&
          (!list->has_types || list->types != nullptr));
}

struct typed_buffer block_list_get_block(const struct block_list* list, int index)
{
  if (list->block_count == 1)
    index = 0;
  struct typed_buffer block = {nullptr, list->has_counts ? list->counts[index] : list->count, list->type};
  int64_t displacement = index * list->count;
  if (list->has_counts)
    displacement = list->displacements != nullptr ? list->displacements[index] : list->wide_displacements[index];
  if (list->has_types)
    block.type = datatype_from_handle(block.count == 0 ? MPI_BYTE : list->types[index]);
  else if (block.type != nullptr)
    displacement *= block.type->extent;
  block.address = (char*)((list->argument == MPI_BOTTOM ? 0 : (uintptr_t)list->argument) + (uintptr_t)displacement);
  return block;
}
