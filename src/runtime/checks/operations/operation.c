#include "runtime/checks/operations/operation.h"

#include "common/branch_hints.h"
#include "runtime/checks/buffers/buffer_list.h"
#include "runtime/checks/buffers/buffer_validation.h"
#include "runtime/checks/buffers/send_buffers.h"
#include "runtime/checks/messages/bsend_space.h"
#include "runtime/checks/operations/operation_diagnostics.h"
#include "runtime/checks/operations/operation_state.h"

#include <assert.h>

static void cancel_send(const struct operation* operation)
{
  if (operation->is_point_to_point && operation->parameters.needs_bsend_space)
    bsend_space_cancel_reservation(operation->parameters.send.envelope, operation->sent_message.serial);
  messages_cancel_send(operation->sent_message);
}

void operation_complete_freed_send(void* operation, struct call_context* context)
{
  buffer_list_complete_freed_send(context, &((struct operation*)operation)->buffers);
  operation_unref(operation);
}

[[gnu::noinline]] void operation_fail_in_progress(int world_rank)
{
  struct operation* operation = g_steal_pointer(&operation_state.in_progress[world_rank]);
  cancel_send(operation);
  operation_complete_receive(operation, NO_RECEIVE_STATUS);
}

static void match_unmatched_sends(struct call_context* context, struct envelope receive)
{
  bsend_space_match_receive(context, receive);
  if (UNLIKELY(!unmatched_sends_is_empty(&operation_state.freed_sends)))
    unmatched_sends_match_receive(&operation_state.freed_sends, context, receive, operation_complete_freed_send);
}

static void start_transfer(struct operation* operation, struct call_context* context)
{
  const struct point_to_point_parameters* parameters = &operation->parameters;
  if (UNLIKELY(operation_state.in_progress[context->rank->world_rank] != nullptr))
    operation_fail_in_progress(context->rank->world_rank);
  if (parameters->has_send)
    operation->sent_message = messages_record_send(context, &parameters->send);
  if (UNLIKELY(parameters->needs_bsend_space))
    bsend_space_add_reservation(context, operation->sent_message, parameters->send.byte_count);
  if (!parameters->has_receive)
    return;
  receive_post(&operation->receive, &parameters->receive);
  match_unmatched_sends(context, parameters->receive.envelope);
}

struct operation* operation_begin(struct call_context* context, const struct point_to_point_parameters* parameters)
{
  struct operation* operation = object_pool_allocate(&operation_state.pool, sizeof *operation);
  operation->buffers = (struct buffer_list){};
  operation->sent_message = (struct message_reference){};
  operation->receive = (struct receive){};
  operation->extra_reference_count = 0;
  operation->caller = context;
  operation->serial = ++this_run.serial;
  operation->is_point_to_point = parameters != nullptr;
  operation->is_persistent = parameters != nullptr && parameters->is_persistent;
  if (parameters != nullptr)
    operation->parameters = *parameters;
  if (parameters != nullptr && !parameters->is_persistent) {
    start_transfer(operation, context);
    operation_state.in_progress[context->rank->world_rank] = operation;
  }
  return operation;
}

struct byte_set* operation_add_buffer(struct operation* operation, enum buffer_access access,
                                      struct buffer_origin origin)
{
  assert(operation->caller != nullptr);
  return &buffer_list_add_buffer(&operation->buffers, access, origin)->interval.bytes;
}

void operation_check_buffers(struct operation* operation, struct call_context* context, bool outlives_call,
                             const void* request)
{
  buffer_validation_check_list(context, &operation->buffers, outlives_call, request);
}

void operation_record_return(struct operation* operation, struct call_context* context, enum operation_outcome outcome,
                             struct receive_status status)
{
  bool is_restart = operation->caller == nullptr;
  assert(is_restart ? operation->is_persistent && outcome != OPERATION_COMPLETED : operation->caller == context);
  operation->caller = nullptr;
  if (operation_state.in_progress[context->rank->world_rank] == operation)
    operation_state.in_progress[context->rank->world_rank] = nullptr;

  if (outcome == OPERATION_FAILED) {
    cancel_send(operation);
    receive_remove(&operation->receive);
  } else if (outcome == OPERATION_COMPLETED) {
    operation_complete_receive(operation, status);
    buffer_list_check_blocking_use(context, &operation->buffers);
  } else if (is_restart || !operation->is_persistent) {
    operation->receive.stack = call_context_get_stack(context);
    buffer_list_post(context, &operation->buffers);
  } else {
    operation->buffers.stack = call_context_get_stack(context);
    buffer_list_set_inactive(context->rank->world_rank, &operation->buffers);
  }
  if (outcome != OPERATION_PENDING && !is_restart)
    operation_unref(operation);
}

void operation_restart(struct operation* operation, struct call_context* context)
{
  assert(operation->is_persistent);
  receive_abandon(&operation->receive);
  buffer_list_abandon(&operation->buffers, true);
  start_transfer(operation, context);
}

void operation_set_source(struct operation* operation, int source_comm_rank)
{
  operation->parameters.receive.envelope.source_comm_rank = source_comm_rank;
}

void operation_cancel(struct operation* operation)
{
  /* A receive that has completed since may have removed this message in place of a later one. */
  if (operation->sent_message.message != nullptr && !message_is_in_flight(operation->sent_message))
    messages_record_receive(operation->parameters.send.envelope, operation->serial);
  cancel_send(operation);
  operation->sent_message = (struct message_reference){};
  receive_remove(&operation->receive);
}

struct operation* operation_match_message(struct call_context* context, const struct message_descriptor* probed)
{
  struct point_to_point_parameters parameters = {.receive = *probed};
  struct message message;
  match_unmatched_sends(context, probed->envelope);
  if (receives_remove_probed_message(probed, &message)) {
    parameters.send = message.descriptor;
    parameters.matched_send_stack = message.stack;
    parameters.matched_sender_world_rank = message.sender_world_rank;
  }
  struct operation* operation = operation_begin(context, nullptr);
  operation->caller = nullptr;
  operation->is_point_to_point = true;
  operation->parameters = parameters;
  return operation;
}

const struct point_to_point_parameters* operation_get_parameters(const struct operation* operation)
{
  return &operation->parameters;
}

void operation_complete_receive(struct operation* operation, struct receive_status status)
{
  receive_complete(&operation->receive, status.source_comm_rank, status.tag);
}

void operation_check_before_wait(struct operation* operation, const struct call_context* wait)
{
  send_buffers_check_before_wait(wait, &operation->buffers);
}

void operation_complete(struct operation* operation, struct call_context* context)
{
  buffer_list_complete(context, &operation->buffers);
  if (operation->is_persistent)
    buffer_list_set_inactive(context->rank->world_rank, &operation->buffers);
}

void operation_record_request_free(struct operation* operation, struct call_context* context, stack_id creation_stack)
{
  if (buffer_list_is_pending(&operation->buffers) && operation->is_point_to_point &&
      !operation->parameters.has_receive &&
      unmatched_sends_insert(&operation_state.freed_sends, operation->sent_message, operation))
    operation_ref(operation)->buffers.request_free_stack = call_context_get_stack(context);
  if (!receive_is_pending(&operation->receive))
    return;
  struct item leak = call_context_create_item(context);
  operation_describe(operation, &leak);
  leak.related[RELATION_RELEASED] = traces_get(call_context_get_stack(context));
  leak.fix = "no message ever matches this receive: cancel it with MPI_Cancel before it is freed";
  receive_abandon_as_leak(&operation->receive, creation_stack, &leak);
}

void operation_exempt_buffers(struct operation* operation)
{
  buffer_list_abandon(&operation->buffers, false);
}

struct operation* operation_ref(struct operation* operation)
{
  operation->extra_reference_count++;
  return operation;
}

void operation_unref(struct operation* operation)
{
  if (operation == nullptr || operation->extra_reference_count-- != 0)
    return;
  receive_abandon(&operation->receive);
  buffer_list_abandon(&operation->buffers, true);
  buffer_list_clear(&operation->buffers);
  object_pool_free(&operation_state.pool, operation);
}

bool operation_has_pending_buffers(const struct operation* operation)
{
  return buffer_list_is_pending(&operation->buffers);
}

bool operation_is_persistent(const struct operation* operation)
{
  return operation != nullptr && operation->is_persistent;
}

bool operation_is_status_required(const struct operation* operation)
{
  return operation != nullptr && operation->receive.is_status_required;
}

const struct operation* operation_find_in_progress(const struct call_context* context)
{
  const struct operation* operation = operation_state.in_progress[context->rank->world_rank];
  return operation != nullptr && operation->caller == context && operation->serial > context->serial ? operation
                                                                                                     : nullptr;
}
