#include "runtime/checks/operations/operations.h"

#include "runtime/checks/buffers/buffer_conflicts.h"
#include "runtime/checks/buffers/buffer_lifetime.h"
#include "runtime/checks/buffers/buffer_list.h"
#include "runtime/checks/buffers/delivery_filter.h"
#include "runtime/checks/buffers/pending_buffers.h"
#include "runtime/checks/buffers/stack_buffers.h"
#include "runtime/checks/messages/bsend_space.h"
#include "runtime/checks/messages/message_state.h"
#include "runtime/checks/messages/unmatched_collectives.h"
#include "runtime/checks/messages/unreceived_messages.h"
#include "runtime/checks/operations/operation.h"
#include "runtime/checks/operations/operation_state.h"

void operations_init(int rank_count)
{
  operation_state = (struct operation_state){g_new0(struct operation*, rank_count), rank_count};
  message_state_init(rank_count);
  bsend_space_init(rank_count);
  pending_buffers_init(rank_count);
  accesses_init(buffer_conflicts_record_access);
  unmatched_collectives_init();
}

static void discard_freed_send(void* operation, [[maybe_unused]] struct call_context* receive)
{
  operation_exempt_buffers(operation);
  operation_unref(operation);
}

void operations_destroy(void)
{
  unmatched_collectives_destroy();
  unmatched_sends_clear(&operation_state.freed_sends, discard_freed_send);
  for (int world_rank = 0; world_rank < operation_state.rank_count; world_rank++) {
    operation_unref(operation_state.in_progress[world_rank]);
    buffer_list_clear_all(world_rank);
  }
  accesses_destroy();
  delivery_filter_destroy();
  pending_buffers_destroy();
  bsend_space_destroy();
  message_state_destroy();
  object_pool_destroy(&operation_state.pool);
  g_free(operation_state.in_progress);
  operation_state = (struct operation_state){};
}

bool operations_has_local_buffers(const struct rank* rank)
{
  return stack_buffers_has_tracked_frames(rank->world_rank);
}

void operations_check_frames(const struct call_context* context)
{
  stack_buffers_check_frames(context);
}

bool operations_has_buffers(const struct rank* rank)
{
  const struct rank_buffers* buffers = &pending_buffers.ranks[rank->world_rank];
  return !LIST_EMPTY(&buffers->pending_lists) || !interval_index_is_empty(&buffers->indexes[PENDING_INACTIVE]);
}

bool operations_defer_free(struct call_context* context, const struct deallocation* deallocation)
{
  return buffer_lifetime_defer_free(context, deallocation);
}

bool operations_is_any_status_required(const struct rank* rank)
{
  return receives_is_any_status_required(rank->world_rank);
}

void operations_complete_freed_sends(struct call_context* context)
{
  struct buffer_list* next = LIST_FIRST(&pending_buffers.ranks[context->rank->world_rank].pending_lists);
  while (next != nullptr) {
    struct operation* operation = (struct operation*)next;
    next = LIST_NEXT(next, link);
    if (operation->buffers.request_free_stack == 0)
      continue;
    unmatched_sends_remove(&operation_state.freed_sends, operation->parameters.send.envelope,
                           operation->sent_message.serial);
    operation_complete_freed_send(operation, context);
  }
}

uint64_t operations_report(rank_predicate* has_finished, lost_message_predicate* is_lost)
{
  for (int world_rank = 0; world_rank < ranks.count; world_rank++) {
    if (!has_finished(world_rank))
      buffer_list_abandon_all(world_rank);
    else if (operation_state.in_progress[world_rank] != nullptr)
      operation_fail_in_progress(world_rank);
    receives_abandon_all(world_rank);
  }
  unmatched_collectives_report(is_lost);
  return unreceived_messages_report(is_lost);
}
