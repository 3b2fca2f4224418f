/* The observers of the calls that use a buffer and involve no other rank: file access, packing and local reductions. */
#include "runtime/intercept/observers.h"
#include "runtime/intercept/transfer_sides.h"

static void begin_operation(struct call* call)
{
  call->operation = operation_begin(&call->context, nullptr);
  if (call_has_parameter(call, P_SEND_BUFFER))
    side_add_buffer(call, SEND_SIDE);
  if (call_has_parameter(call, P_RECV_BUFFER))
    side_add_buffer(call, RECV_SIDE);
}

static void begin_access(struct call* call)
{
  begin_operation(call);
  sides_check_buffers(call);
}

/* Only the range of the packed buffer that this call accesses is checked, and none if the call will fail. */
static void add_packed_range(const struct call* call)
{
  bool is_external = call_has_parameter(call, P_WIDE_POSITION);
  const struct datatype* type = datatypes_get_type(call_get_slot(call, P_BUFFER_TYPE));
  const void* position = call_get_pointer(call, is_external ? P_WIDE_POSITION : P_POSITION);
  const char* packed = call_get_pointer(call, P_PACKED_BUFFER);
  if (type == nullptr || position == nullptr || packed == nullptr)
    return;
  int64_t start = is_external ? *(const MPI_Aint*)position : *(const int*)position;
  int64_t capacity = is_external ? call_get_aint(call, P_WIDE_PACKED_BYTES) : call_get_int(call, P_PACKED_BYTES);
  int64_t length = (is_external ? type->external_size : type->size) * call_get_int(call, P_COUNT);
  if (start >= 0 && start <= capacity && length <= capacity - start)
    sides_add_bytes(call, call_has_parameter(call, P_SEND_BUFFER) ? BUFFER_IS_WRITTEN : BUFFER_IS_READ, packed + start,
                    length);
}

static void begin_packing(struct call* call)
{
  begin_operation(call);
  add_packed_range(call);
  sides_check_buffers(call);
}

static void end_access(struct call* call)
{
  sides_record_result(call, call->result == MPI_SUCCESS, NO_RECEIVE_STATUS);
}

const struct observer observer_local_access = {begin_access, end_access};
const struct observer observer_packing = {begin_packing, end_access};
