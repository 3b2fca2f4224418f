#include "runtime/checks/buffers/buffer_list.h"

#include "common/branch_hints.h"
#include "runtime/checks/access/shadow_memory.h"
#include "runtime/checks/buffers/buffer_conflicts.h"
#include "runtime/checks/buffers/buffer_lifetime.h"
#include "runtime/checks/buffers/pending_buffers.h"
#include "runtime/checks/buffers/send_buffers.h"
#include "runtime/checks/buffers/stack_buffers.h"

#include "runtime/simgrid/sim.h"

/* An attached buffer is often far larger than its used part, and its shadow memory costs a quarter of its size. */
static constexpr int64_t MAX_WATCHED_ATTACHED_BYTES = 1 << 20;

struct buffer* buffer_list_add_buffer(struct buffer_list* list, enum buffer_access access, struct buffer_origin origin)
{
  struct buffer* buffer = object_pool_allocate(&pending_buffers.buffer_pool, sizeof *buffer);
  byte_set_reset(&buffer->interval.bytes);
  buffer->next = list->first;
  buffer->owner = list;
  buffer->access = access;
  buffer->origin = origin;
  buffer->is_overwritten = false;
  list->first = buffer;
  return buffer;
}

void buffer_list_remove_buffer(struct buffer** link)
{
  struct buffer* buffer = *link;
  *link = buffer->next;
  byte_set_reset(&buffer->interval.bytes);
  object_pool_free(&pending_buffers.buffer_pool, buffer);
}

void buffer_list_clear(struct buffer_list* list)
{
  for (; list->first != nullptr; buffer_list_remove_buffer(&list->first))
    pending_buffers_move_to_index(list->first, nullptr);
  if (UNLIKELY(list->lifetime_violation != nullptr))
    buffer_lifetime_flush_violation(list, false, true);
}

void buffer_list_clear_all(int world_rank)
{
  for (struct buffer_list* list; (list = LIST_FIRST(&pending_buffers.ranks[world_rank].pending_lists)) != nullptr;) {
    buffer_list_abandon(list, false);
    buffer_list_clear(list);
  }
  struct interval_index* inactive_index = pending_buffers_get_index(world_rank, PENDING_INACTIVE);
  while (!interval_index_is_empty(inactive_index))
    buffer_list_clear(((struct buffer*)interval_index_get_any(inactive_index))->owner);
}

void buffer_list_check_blocking_use(struct call_context* context, struct buffer_list* list)
{
  if (!LIST_EMPTY(&pending_buffers.ranks[context->rank->world_rank].pending_lists))
    buffer_conflicts_check_overlap(context, list);
}

/* Also hashes a send buffer. `is_overwritten` is the result of buffer_conflicts_check_overlap. */
static enum pending_class classify_buffer(struct buffer* buffer, bool is_overwritten)
{
  if (buffer_is_written(buffer))
    return PENDING_WRITTEN;
  if (!buffer_is_read(buffer) || !send_buffers_update_hash(buffer))
    return PENDING_REFERENCED;
  return is_overwritten || buffer->is_overwritten ? PENDING_READ_AND_WRITTEN : PENDING_READ;
}

void buffer_list_set_inactive(int world_rank, struct buffer_list* list)
{
  list->is_persistent = true;
  FOR_EACH_BUFFER (buffer, list) {
    if (buffer->stack_location.snapshot.end == 0)
      pending_buffers_move_to_index(buffer, pending_buffers_get_index(world_rank, PENDING_INACTIVE));
  }
}

void buffer_list_post(struct call_context* context, struct buffer_list* list)
{
  if (list->first == nullptr)
    return;
  struct rank_buffers* rank_buffers = &pending_buffers.ranks[context->rank->world_rank];
  bool is_overwritten = buffer_conflicts_check_overlap(context, list);
  list->stack = call_context_get_stack(context);
  list->world_rank = context->rank->world_rank;
  list->time = sim_get_clock();
  LIST_INSERT_HEAD(&rank_buffers->pending_lists, list, link);
  FOR_EACH_BUFFER (buffer, list) {
    pending_buffers_move_to_index(buffer, &rank_buffers->indexes[classify_buffer(buffer, is_overwritten)]);
    stack_buffers_track_buffer(context->rank->world_rank, buffer);
    buffer->first_store = 0;
    buffer->checked_by_wait = nullptr;
    buffer->was_modified = false;
    buffer->is_in_shadow_memory =
        shadow_memory_is_enabled() && buffer->index != &rank_buffers->indexes[PENDING_REFERENCED] &&
        (buffer->access != BUFFER_IS_ATTACHED || buffer->interval.size <= MAX_WATCHED_ATTACHED_BYTES);
    if (buffer->is_in_shadow_memory)
      shadow_memory_add_buffer(&buffer->interval.bytes, buffer_is_written(buffer));
  }
}

static void end_pending_state(struct buffer_list* list, bool should_report, bool is_complete)
{
  FOR_EACH_BUFFER (buffer, list) {
    pending_buffers_move_to_index(buffer, nullptr);
    stack_buffers_untrack_buffer(buffer);
    g_clear_pointer(&buffer->unconfirmed_store, g_free);
    if (buffer->is_in_shadow_memory)
      shadow_memory_remove_buffer(&buffer->interval.bytes, buffer_is_written(buffer));
  }
  if (UNLIKELY(list->conflicts != nullptr))
    buffer_conflicts_flush(list, should_report);
  if (UNLIKELY(list->lifetime_violation != nullptr))
    buffer_lifetime_flush_violation(list, should_report, is_complete && !list->is_persistent);
  LIST_REMOVE(list, link);
  list->link.le_prev = nullptr;
}

void buffer_list_complete(struct call_context* completion, struct buffer_list* list)
{
  if (!buffer_list_is_pending(list))
    return;
  stack_buffers_check_scopes(completion, list);
  struct interval_index* send_index = pending_buffers_get_index(completion->rank->world_rank, PENDING_READ);
  FOR_EACH_BUFFER (buffer, list) {
    if (buffer->index == send_index && list->lifetime_violation == nullptr &&
        send_buffers_check_modification(completion, buffer))
      break;
  }
  end_pending_state(list, true, true);
}

/* SMPI may read the buffer after the match, so the list is abandoned: its deferred frees never run. */
[[gnu::noinline]] void buffer_list_complete_freed_send(struct call_context* context, struct buffer_list* list)
{
  struct buffer* buffer = list->first;
  if (buffer->index == pending_buffers_get_index(list->world_rank, PENDING_READ) &&
      list->lifetime_violation == nullptr &&
      (buffer->first_store != 0 || send_buffers_is_mapped_for_rank(buffer, context->rank->world_rank)))
    send_buffers_check_modification(context, buffer);
  buffer_list_abandon(list, true);
}

void buffer_list_abandon(struct buffer_list* list, bool should_report)
{
  if (buffer_list_is_pending(list))
    end_pending_state(list, should_report, false);
}

void buffer_list_abandon_all(int world_rank)
{
  while (!LIST_EMPTY(&pending_buffers.ranks[world_rank].pending_lists))
    buffer_list_abandon(LIST_FIRST(&pending_buffers.ranks[world_rank].pending_lists), true);
}
