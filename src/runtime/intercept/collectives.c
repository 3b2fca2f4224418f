/* The observer of collectives: which bytes each one reads and writes on the calling rank. */
#include "runtime/checks/messages/unmatched_collectives.h"
#include "runtime/intercept/argument_validation.h"
#include "runtime/intercept/collective_roles.h"
#include "runtime/intercept/observers.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/intercept/transfer_sides.h"

static struct communicator* find_communicator(const struct call* call)
{
  const struct slot* comm = handle_table_get_slot(call_get_slot(call, P_COMM));
  return slot_is_usable(comm) ? communicator_from_handle((MPI_Comm)comm->handle) : nullptr;
}

/* MPI ignores the arguments of a side that is not significant, so they may be invalid or freed handles. Returns false
 * if it rejects the call. */
static bool check_types(struct call* call, struct transfer_side side, const struct block_list* list)
{
  if (list->block_count == 0 || list->is_in_place)
    return true;
  side_check_type(call, side);
  for (int i = 0; list->types != nullptr && list->counts != nullptr && i < list->block_count; i++) {
    struct handle_argument type = call_get_handle_at(call, KIND_DATATYPE, (const void*)list->types, i);
    if (list->counts[i] != 0 && handles_check_use(&call->context, KIND_DATATYPE, type) == 0 &&
        !argument_validation_check_handle(call, KIND_DATATYPE, (const void*)type.handle,
                                          side.access == BUFFER_IS_READ ? "an element of sendtypes"
                                                                        : "an element of recvtypes"))
      return false;
  }
  return true;
}

static void append_block(struct typed_buffer block, struct byte_set* set)
{
  if (block.type != nullptr && object_has_handle(block.type) && block.count > 0)
    datatype_append_bytes(block.type, set, (int64_t)block.address, 0, block.count);
}

/* Appends to `set` the blocks with indices in [`first`, `end`). */
static void append_blocks(const struct block_list* list, int first, int end, struct byte_set* set)
{
  if (list->has_counts) {
    for (int i = first; i < end; i++)
      append_block(block_list_get_block(list, i), set);
  } else if (first < end) {
    struct typed_buffer blocks = block_list_get_block(list, first);
    blocks.count *= end - first;
    append_block(blocks, set);
  }
}

static struct byte_set* add_empty_buffer(const struct call* call, const struct block_list* list,
                                         enum buffer_access access)
{
  struct buffer_origin origin = {list->argument == MPI_BOTTOM ? 0 : (uintptr_t)list->argument,
                                 list->has_types || (list->type != nullptr && list->type->has_addresses),
                                 list->has_types || (list->block_count == 1 && list->count == 1)};
  return operation_add_buffer(call->operation, access, origin);
}

static void add_all_blocks(const struct call* call, const struct block_list* list, enum buffer_access access)
{
  append_blocks(list, 0, list->block_count, add_empty_buffer(call, list, access));
}

/* The block for a neighbor that is MPI_PROC_NULL is not accessed. One block may serve all neighbors. */
static void add_neighbor_blocks(const struct call* call, const struct block_list* list, enum buffer_access access,
                                const int* neighbors, int neighbor_count)
{
  struct byte_set* set = add_empty_buffer(call, list, access);
  for (int i = 0; i < neighbor_count; i++) {
    if (neighbors[i] == MPI_PROC_NULL)
      continue;
    append_block(block_list_get_block(list, i), set);
    if (list->block_count == 1)
      break;
  }
}

/* The buffer of an in-place gather, scatter or allgather. It must hold all blocks, including one that is not
 * transferred. The buffer that is added last is checked first, so one overrun is reported for all blocks. */
static void add_blocks_in_place(const struct call* call, const struct collective_shape* shape,
                                const struct block_list* list, enum buffer_access access)
{
  int rank = shape->communicator->rank;
  struct byte_set* other_blocks = add_empty_buffer(call, list, access);
  append_blocks(list, 0, rank, other_blocks);
  append_blocks(list, rank + 1, list->block_count, other_blocks);
  if (shape->pattern == PATTERN_ALLGATHER)
    append_blocks(list, rank, rank + 1, add_empty_buffer(call, list, BUFFER_IS_READ));
  add_all_blocks(call, list, BUFFER_IS_REFERENCED);
}

/* The input of an in-place reduction, where it is longer than the output. The elements that the output does not
 * replace are only read. */
static void add_input_in_place(const struct call* call, const struct collective_shape* shape)
{
  const struct block_list* input = &shape->send;
  int64_t output_count = shape->receive.count;
  if (input->type == nullptr || output_count < 0 || input->count <= output_count)
    return;
  struct typed_buffer excess = block_list_get_block(input, 0);
  excess.address += output_count * input->type->extent;
  excess.count -= output_count;
  append_block(excess, add_empty_buffer(call, input, BUFFER_IS_READ));
  add_all_blocks(call, input, BUFFER_IS_REFERENCED);
}

/* MPI may read the arrays of counts, displacements and datatypes until a non-blocking collective is complete. Fortran
 * passes a temporary array of datatypes. */
static void add_argument_arrays(const struct call* call, const struct block_list* list, int64_t length)
{
  sides_add_bytes(call, BUFFER_IS_REFERENCED, list->counts, length * (int64_t)sizeof(int));
  sides_add_bytes(call, BUFFER_IS_REFERENCED, list->displacements, length * (int64_t)sizeof(int));
  sides_add_bytes(call, BUFFER_IS_REFERENCED, list->wide_displacements, length * (int64_t)sizeof(MPI_Aint));
  if (!call_is_fortran(call))
    sides_add_bytes(call, BUFFER_IS_REFERENCED, (const void*)list->types, length * (int64_t)sizeof(MPI_Datatype));
}

static void add_side(const struct call* call, const struct collective_shape* shape, const struct block_list* list,
                     enum buffer_access access)
{
  const struct neighbors* neighbors = shape->neighbors;
  if (list->block_count == 0 || list->is_in_place)
    return;
  if (call_has_parameter(call, P_NEW_REQUEST))
    add_argument_arrays(call, list,
                        shape->pattern == PATTERN_REDUCE_SCATTER ? shape->communicator->size : list->block_count);
  if (!block_list_has_arrays(list))
    return;
  if (neighbors != nullptr && access == BUFFER_IS_READ)
    add_neighbor_blocks(call, list, access, neighbors->destinations, neighbors->destination_count);
  else if (neighbors != nullptr)
    add_neighbor_blocks(call, list, access, neighbors->sources, neighbors->source_count);
  else if ((shape->send.is_in_place || shape->receive.is_in_place) && shape->pattern >= PATTERN_GATHER &&
           shape->pattern <= PATTERN_ALLGATHER && !shape->communicator->is_inter)
    add_blocks_in_place(call, shape, list, access);
  else
    add_all_blocks(call, list, access);
}

/* A call that is rejected has no effect on the other members, so it matches none of their calls. The members of an
 * intercommunicator denote one root by different arguments. */
static void record_call(struct call* call, const struct collective_shape* shape)
{
  const struct communicator* communicator = shape->communicator;
  if (this_run.options.messages && communicator->all_members->size > 1 &&
      pipeline.validate_collective(call, shape) == MPI_SUCCESS)
    unmatched_collectives_record_call(&call->context, communicator,
                                      communicator->is_inter ? NO_ROOT : call_get_int_or(call, P_ROOT, NO_ROOT));
}

static void begin_collective(struct call* call)
{
  struct communicator* communicator = find_communicator(call);
  if (communicator == nullptr)
    return;
  struct collective_shape shape;
  collective_shape_init(&shape, call, communicator, collective_roles_predict(call, communicator));
  if (!check_types(call, SEND_SIDE, &shape.send) || !check_types(call, RECV_SIDE, &shape.receive))
    return;
  record_call(call, &shape);
  if (!this_run.options.buffers)
    return;
  call->operation = operation_begin(&call->context, nullptr);
  add_side(call, &shape, &shape.send, BUFFER_IS_READ);
  add_side(call, &shape, &shape.receive, BUFFER_IS_WRITTEN);
  if (shape.send.is_in_place && collective_pattern_is_reduction(shape.pattern))
    add_input_in_place(call, &shape);
  sides_check_buffers(call);
}

static void end_collective(struct call* call)
{
  if (call->operation != nullptr)
    sides_record_result(call, call->result == MPI_SUCCESS, NO_RECEIVE_STATUS);
}

const struct observer observer_collective = {begin_collective, end_collective};
