#include "runtime/intercept/attached_buffers.h"

#include "runtime/checks/messages/bsend_space.h"
#include "runtime/intercept/check_stage.h"
#include "runtime/intercept/observers.h"
#include "runtime/intercept/transfer_sides.h"

static void begin_attach(struct call* call)
{
  call->operation = operation_begin(&call->context, nullptr);
  sides_add_bytes(call, BUFFER_IS_ATTACHED, call_get_pointer(call, P_PACKED_BUFFER),
                  call_get_int(call, P_PACKED_BYTES));
  operation_check_buffers(call->operation, &call->context, true, nullptr);
}

static void end_attach(struct call* call)
{
  bool is_attached = call->result == MPI_SUCCESS;
  operation_record_return(call->operation, &call->context, is_attached ? OPERATION_PENDING : OPERATION_FAILED,
                          NO_RECEIVE_STATUS);
  if (!is_attached)
    return;
  check_stage.attached_buffers[call->context.rank->world_rank] = call->operation;
  bsend_space_attach_buffer(&call->context, (uintptr_t)call_get_pointer(call, P_PACKED_BUFFER),
                            call_get_int(call, P_PACKED_BYTES));
}

void attached_buffers_release_buffer(struct call_context* context)
{
  struct operation** operation = &check_stage.attached_buffers[context->rank->world_rank];
  if (*operation == nullptr)
    return;
  operation_complete(*operation, context);
  operation_unref(*operation);
  *operation = nullptr;
  bsend_space_detach_buffer(context->rank->world_rank);
}

static void end_detach(struct call* call)
{
  attached_buffers_release_buffer(&call->context);
}

const struct observer observer_buffer_attach = {begin_attach, end_attach};
const struct observer observer_buffer_detach = {nullptr, end_detach};
