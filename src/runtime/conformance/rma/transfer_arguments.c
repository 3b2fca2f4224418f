#include "runtime/conformance/rma/transfer_arguments.h"

#include "runtime/conformance/environment/errors.h"
#include "runtime/conformance/rma/epoch_rules.h"

#include <stdckdint.h>

/* The parameters of one buffer. The standard's names for them begin with `name`. */
struct buffer_roles {
  const char* name;
  enum role address, count, type;
};

static int parse_buffer(const struct call* call, struct buffer_roles roles, struct typed_buffer* buffer)
{
  *buffer = typed_buffer_from_arguments(call_get_pointer(call, roles.address), call_get_int_or(call, roles.count, 1),
                                        call_get_pointer(call, roles.type));
  int64_t byte_count = 0;
  if (buffer->type == nullptr || !object_has_handle(buffer->type))
    return errors_describe_error(MPI_ERR_TYPE, "%s_datatype is not a datatype, or is freed", roles.name);
  if (!buffer->type->is_committed)
    return errors_describe_error(MPI_ERR_TYPE, "%s_datatype is not committed", roles.name);
  if (buffer->count < 0 || ckd_mul(&byte_count, buffer->count, buffer->type->size))
    return errors_describe_error(MPI_ERR_COUNT, "%s_count %d is out of range", roles.name, (int)buffer->count);
  return MPI_SUCCESS;
}

static int check_address(struct typed_buffer buffer, const char* name)
{
  if (buffer.type == nullptr || typed_buffer_get_size(buffer) == 0)
    return MPI_SUCCESS;
  if (buffer.address == MPI_IN_PLACE)
    return errors_describe_error(MPI_ERR_BUFFER, "%s is MPI_IN_PLACE", name);
  if (typed_buffer_is_null(buffer))
    return errors_describe_error(MPI_ERR_BUFFER, "%s is NULL, but its count is %d", name, (int)buffer.count);
  return MPI_SUCCESS;
}

static const char* get_result_name(const struct call* call)
{
  return call_has_parameter(call, P_SEND_BUFFER) ? "result" : "origin";
}

static int parse_buffers(const struct call* call, struct one_sided_transfer* transfer)
{
  enum role target_type = call_has_parameter(call, P_TARGET_TYPE) ? P_TARGET_TYPE : P_BUFFER_TYPE;
  int error = parse_buffer(call, (struct buffer_roles){"target", P_BUFFER, P_TARGET_COUNT, target_type},
                           &transfer->target.buffer);
  if (error == MPI_SUCCESS && call_has_parameter(call, P_SEND_BUFFER) && call_get_pointer(call, P_OP) != MPI_NO_OP)
    error = parse_buffer(call, (struct buffer_roles){"origin", P_SEND_BUFFER, P_SEND_COUNT, P_SEND_TYPE},
                         &transfer->origin);
  if (error == MPI_SUCCESS && call_has_parameter(call, P_RECV_BUFFER))
    error = parse_buffer(call, (struct buffer_roles){get_result_name(call), P_RECV_BUFFER, P_RECV_COUNT, P_RECV_TYPE},
                         &transfer->result);
  return error;
}

/* Types such as MPI_INT and MPI_INTEGER denote the same element. */
static bool has_same_element(const struct datatype* type, const struct datatype* element)
{
  return type->uniform_element != nullptr && type->uniform_element->size == element->size &&
         type->uniform_element->element_class == element->element_class;
}

static int parse_operator(const struct call* call, struct one_sided_transfer* transfer)
{
  MPI_Op handle = call_get_pointer(call, P_OP);
  const struct reduction_operator* op = operator_from_handle(handle);
  if (op == nullptr || object_from_handle(KIND_OP, handle) != nullptr)
    return errors_describe_error(MPI_ERR_OP, "op is not a predefined operator");
  if (handle == MPI_NO_OP && transfer->result.type == nullptr)
    return errors_describe_error(MPI_ERR_OP, "op is MPI_NO_OP, but the call has no result buffer");
  if (handle == MPI_NO_OP || handle == MPI_REPLACE || typed_buffer_get_size(transfer->origin) == 0 ||
      typed_buffer_get_size(transfer->target.buffer) == 0)
    return MPI_SUCCESS;
  const struct datatype* element = transfer->target.buffer.type->uniform_element;
  if (element == nullptr || !has_same_element(transfer->origin.type, element))
    return errors_describe_error(MPI_ERR_TYPE,
                                 "origin_datatype and target_datatype are not built from the same predefined type");
  if (!operator_accepts_type(op, element))
    return errors_describe_error(MPI_ERR_OP, "op is not defined for the elements of target_datatype");
  transfer->op = op;
  return MPI_SUCCESS;
}

/* For MPI_Fetch_and_op and MPI_Compare_and_swap. */
static int check_single_element(const struct call* call, const struct datatype* type)
{
  if (!type->is_predefined)
    return errors_describe_error(MPI_ERR_TYPE, "datatype is not predefined");
  if (!call_has_parameter(call, P_COMPARE_BUFFER))
    return MPI_SUCCESS;
  if (type->element_class < ELEMENT_BYTE || type->element_class > ELEMENT_LOGICAL)
    return errors_describe_error(MPI_ERR_TYPE, "datatype is not an integer, logical or byte type");
  return call_get_pointer(call, P_COMPARE_BUFFER) == nullptr
             ? errors_describe_error(MPI_ERR_BUFFER, "compare_addr is NULL")
             : MPI_SUCCESS;
}

static int check_sizes(const struct call* call, const struct one_sided_transfer* transfer)
{
  long target_bytes = typed_buffer_get_size(transfer->target.buffer);
  if (transfer->origin.type != nullptr && typed_buffer_get_size(transfer->origin) > target_bytes)
    return errors_describe_error(MPI_ERR_TRUNCATE, "the origin buffer has %ld bytes, but the target buffer only %ld",
                                 (long)typed_buffer_get_size(transfer->origin), target_bytes);
  if (transfer->result.type != nullptr && typed_buffer_get_size(transfer->result) < target_bytes)
    return errors_describe_error(MPI_ERR_TRUNCATE, "the target buffer has %ld bytes, but the %s buffer only %ld",
                                 target_bytes, get_result_name(call), (long)typed_buffer_get_size(transfer->result));
  return MPI_SUCCESS;
}

static int resolve_target(const struct call* call, struct one_sided_transfer* transfer)
{
  int error = check_address(transfer->origin, "origin_addr");
  if (error == MPI_SUCCESS)
    error = check_address(transfer->result, call_has_parameter(call, P_SEND_BUFFER) ? "result_addr" : "origin_addr");
  if (error == MPI_SUCCESS)
    error = check_sizes(call, transfer);
  if (error == MPI_SUCCESS)
    error = epoch_rules_check_access(transfer->window, transfer->target_rank);
  MPI_Aint displacement = call_get_aint(call, P_TARGET_DISPLACEMENT);
  const struct window_member* member = &transfer->window->group->members[transfer->target_rank];
  if (error == MPI_SUCCESS && !target_memory_resolve_buffer(&transfer->target, member, displacement))
    return errors_describe_error(MPI_ERR_RMA_RANGE, "the target buffer at target_disp %ld leaves the window of rank %d",
                                 (long)displacement, transfer->target_rank);
  return error;
}

int transfer_arguments_parse_call(const struct call* call, struct one_sided_transfer* transfer)
{
  transfer->window = window_from_handle(call_get_pointer(call, P_WIN));
  transfer->target_rank = call_get_int(call, P_DESTINATION);
  int error = epoch_rules_check_rank(transfer->window, transfer->target_rank);
  if (error == MPI_SUCCESS)
    error = parse_buffers(call, transfer);
  if (error == MPI_SUCCESS && !call_has_parameter(call, P_TARGET_TYPE))
    error = check_single_element(call, transfer->target.buffer.type);
  if (error == MPI_SUCCESS && call_has_parameter(call, P_OP))
    error = parse_operator(call, transfer);
  return error != MPI_SUCCESS || transfer->target_rank == MPI_PROC_NULL ? error : resolve_target(call, transfer);
}
