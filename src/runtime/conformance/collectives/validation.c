#include "runtime/conformance/collectives/validation.h"

#include "runtime/conformance/environment/errors.h"
#include "runtime/conformance/operators/operator.h"

#include <inttypes.h>

/* Returns what is wrong with `type`, or nullptr. */
static const char* find_type_fault(const struct datatype* type)
{
  if (type == nullptr)
    return "is null or not a datatype";
  if (!object_has_handle(type))
    return "has already been freed";
  return type->is_committed ? nullptr : "is not committed";
}

static bool is_null_buffer(const struct block_list* list, struct typed_buffer block)
{
  if (!list->has_types && (list->argument == nullptr || list->argument == MPI_BOTTOM))
    block.address = nullptr;
  return typed_buffer_is_null(block);
}

/* `prefix` begins the names of the side's parameters, here and below. */
static int check_block_arrays(const struct block_list* list, const char* prefix)
{
  if (list->counts == nullptr)
    return errors_describe_error(MPI_ERR_COUNT, "%scounts is NULL", prefix);
  if (list->has_types && list->types == nullptr)
    return errors_describe_error(MPI_ERR_TYPE, "%stypes is NULL", prefix);
  if (!block_list_has_arrays(list))
    return errors_describe_error(MPI_ERR_ARG, "the array of displacements for %sbuf is NULL", prefix);
  for (int i = 0; i < list->block_count; i++) {
    if (list->counts[i] < 0)
      return errors_describe_error(MPI_ERR_COUNT, "%scounts[%d] is %d, which is negative", prefix, i, list->counts[i]);
    struct typed_buffer block = block_list_get_block(list, i);
    if (find_type_fault(block.type) != nullptr)
      return errors_describe_error(MPI_ERR_TYPE, "%stypes[%d] %s", prefix, i, find_type_fault(block.type));
    if (is_null_buffer(list, block))
      return errors_describe_error(MPI_ERR_BUFFER, "%sbuf is NULL, but %scounts[%d] is %d", prefix, prefix, i,
                                   list->counts[i]);
  }
  return MPI_SUCCESS;
}

static int check_side(const struct block_list* list, const char* prefix, bool may_be_in_place)
{
  if (list->is_in_place && !may_be_in_place)
    return errors_describe_error(MPI_ERR_BUFFER, "%sbuf is MPI_IN_PLACE, which is not allowed here", prefix);
  if (list->block_count == 0)
    return MPI_SUCCESS;
  if (!list->has_types && find_type_fault(list->type) != nullptr)
    return errors_describe_error(MPI_ERR_TYPE, "%stype %s", prefix, find_type_fault(list->type));
  if (list->has_counts)
    return check_block_arrays(list, prefix);
  if (list->count < 0)
    return errors_describe_error(MPI_ERR_COUNT, "%scount is %" PRId64 ", which is negative", prefix, list->count);
  if (is_null_buffer(list, (struct typed_buffer){(char*)list->argument, list->count, list->type}))
    return errors_describe_error(MPI_ERR_BUFFER, "%sbuf is NULL, but its count is %" PRId64, prefix, list->count);
  return MPI_SUCCESS;
}

static int check_reduction(const struct call* call, const struct collective_shape* shape)
{
  const struct communicator* communicator = shape->communicator;
  if (communicator->is_inter && (shape->pattern == PATTERN_SCAN || shape->pattern == PATTERN_EXSCAN))
    return errors_describe_error(MPI_ERR_COMM, "comm is an intercommunicator, for which this call is not defined");
  if (call_has_parameter(call, P_COUNTS)) {
    const int* counts = call_get_pointer(call, P_COUNTS);
    if (counts == nullptr)
      return errors_describe_error(MPI_ERR_COUNT, "recvcounts is NULL");
    for (int i = 0; i < communicator->size; i++) {
      if (counts[i] < 0)
        return errors_describe_error(MPI_ERR_COUNT, "recvcounts[%d] is %d, which is negative", i, counts[i]);
    }
  }
  return operator_validate_reduction(operator_from_handle(call_get_pointer(call, P_OP)),
                                     datatype_from_handle(call_get_pointer(call, P_BUFFER_TYPE)));
}

static bool may_send_in_place(const struct collective_shape* shape)
{
  if (shape->communicator->is_inter)
    return false;
  return shape->send.block_count > 0 || (shape->pattern == PATTERN_GATHER && shape->role == MEMBER_ROOT);
}

/* The block that a member of an intracommunicator sends to itself. */
static int check_own_block(const struct collective_shape* shape)
{
  if (shape->communicator->is_inter || shape->pattern > PATTERN_ALLTOALL || shape->send.block_count == 0 ||
      shape->receive.block_count == 0)
    return MPI_SUCCESS;
  int64_t sent = typed_buffer_get_size(block_list_get_block(&shape->send, shape->communicator->rank));
  int64_t received = typed_buffer_get_size(block_list_get_block(&shape->receive, shape->communicator->rank));
  bool may_be_shorter = shape->send.has_counts != shape->receive.has_counts;
  if (sent == received || (sent < received && may_be_shorter))
    return MPI_SUCCESS;
  return errors_describe_error(MPI_ERR_TRUNCATE,
                               "the rank sends %" PRId64 " bytes to itself, but receives %" PRId64 " bytes from itself",
                               sent, received);
}

int validation_check_collective(const struct call* call, const struct collective_shape* shape)
{
  if (shape->role == MEMBER_IDLE)
    return MPI_SUCCESS;
  if (shape->neighbors == nullptr && collective_pattern_is_neighborhood(shape->pattern))
    return errors_describe_error(MPI_ERR_TOPOLOGY, "comm has no topology");
  bool may_receive_in_place =
      shape->pattern == PATTERN_SCATTER && shape->role == MEMBER_ROOT && !shape->communicator->is_inter;
  int error = collective_pattern_is_reduction(shape->pattern) ? check_reduction(call, shape) : MPI_SUCCESS;
  if (error == MPI_SUCCESS)
    error = check_side(&shape->receive, shape->pattern == PATTERN_BROADCAST ? "" : "recv", may_receive_in_place);
  if (error == MPI_SUCCESS)
    error = check_side(&shape->send, shape->pattern == PATTERN_BROADCAST ? "" : "send", may_send_in_place(shape));
  return error == MPI_SUCCESS ? check_own_block(shape) : error;
}
