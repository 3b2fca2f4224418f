/* The send side and the receive side of a call that transfers data. */
#ifndef SMPI_LEAKS_INTERCEPT_TRANSFER_SIDES_H
#define SMPI_LEAKS_INTERCEPT_TRANSFER_SIDES_H

#include "runtime/checks/operations/operation.h"
#include "runtime/intercept/datatypes.h"

/* The roles of the parameters that describe one side. */
struct transfer_side {
  enum role buffer, count, counts, displacements, type, types, tag, peer;
  enum buffer_access access;
};

static const struct transfer_side SEND_SIDE = {P_SEND_BUFFER,        P_SEND_COUNT,  P_SEND_COUNTS,
                                               P_SEND_DISPLACEMENTS, P_SEND_TYPE,   P_SEND_TYPES,
                                               P_SEND_TAG,           P_DESTINATION, BUFFER_IS_READ};
static const struct transfer_side RECV_SIDE = {P_RECV_BUFFER,        P_RECV_COUNT, P_RECV_COUNTS,
                                               P_RECV_DISPLACEMENTS, P_RECV_TYPE,  P_RECV_TYPES,
                                               P_RECV_TAG,           P_SOURCE,     BUFFER_IS_WRITTEN};

/* Checks the datatype of `side`. A BUFFER_TYPE, which applies to both sides, is checked with the other handles. */
static inline void side_check_type(struct call* call, struct transfer_side side)
{
  int position = call->row->positions[side.type];
  if (position != 0 && !call_has_parameter(call, P_BUFFER_TYPE))
    call->slots[position] =
        handles_check_use(&call->context, KIND_DATATYPE, call_get_handle_argument(call, KIND_DATATYPE, position));
}

static inline bool side_is_in_place(const struct call* call, struct transfer_side side)
{
  return call_get_pointer(call, side.buffer) == MPI_IN_PLACE;
}

static inline int64_t side_get_address(const struct call* call, struct transfer_side side)
{
  const void* buffer = call_get_pointer(call, side.buffer);
  return buffer == MPI_BOTTOM ? 0 : (int64_t)buffer;
}

/* Adds a buffer with `count` elements of the side's datatype to call->operation. */
static inline void side_add_elements(const struct call* call, struct transfer_side side, int count)
{
  if (!this_run.options.buffers || side_is_in_place(call, side) || count <= 0)
    return;
  const struct datatype* type = datatypes_get_type(call_get_slot(call, side.type));
  struct buffer_origin origin = {(uintptr_t)side_get_address(call, side), type != nullptr && type->has_addresses,
                                 count == 1};
  datatype_append_bytes(type, operation_add_buffer(call->operation, side.access, origin), side_get_address(call, side),
                        0, count);
}

/* For a side with one datatype, and either one count or a single element. */
static inline void side_add_buffer(const struct call* call, struct transfer_side side)
{
  side_add_elements(call, side, call_get_int_or(call, side.count, 1));
}

static inline void sides_add_bytes(const struct call* call, enum buffer_access access, const void* start,
                                   int64_t length)
{
  if (this_run.options.buffers && start != nullptr)
    byte_set_add(operation_add_buffer(call->operation, access, (struct buffer_origin){(uintptr_t)start}),
                 (struct strided_range){(int64_t)start, length, 0, 1});
}

/* Call after all of the call's buffers have been added. */
static inline void sides_check_buffers(struct call* call)
{
  operation_check_buffers(call->operation, &call->context, call_has_parameter(call, P_NEW_REQUEST),
                          call_get_pointer(call, P_NEW_REQUEST));
}

/* Call after SMPI has returned. If the call has created a request, that request owns the operation from now on. */
static inline void sides_record_result(struct call* call, bool has_succeeded, struct receive_status receive_status)
{
  enum operation_outcome outcome = has_succeeded ? OPERATION_COMPLETED : OPERATION_FAILED;
  if (call->created != 0) {
    handle_table_get_slot(call->created)->operation = call->operation;
    outcome = OPERATION_PENDING;
  }
  operation_record_return(call->operation, &call->context, outcome, receive_status);
}

#endif
