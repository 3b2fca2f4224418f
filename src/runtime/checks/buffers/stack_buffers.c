#include "runtime/checks/buffers/stack_buffers.h"

#include "common/branch_hints.h"
#include "runtime/checks/access/shadow_memory.h"
#include "runtime/checks/bounds/local_lifetimes.h"
#include "runtime/checks/buffers/buffer_conflicts.h"
#include "runtime/checks/buffers/buffer_lifetime.h"
#include "runtime/checks/buffers/delivery_filter.h"
#include "runtime/checks/buffers/pending_buffers.h"

/* A stack frame that contains pending buffers. */
struct tracked_frame {
  struct tracked_frame* outer;
  struct frame_snapshot snapshot;
  LIST_HEAD(, buffer) buffers;
};

void stack_buffers_track_buffer(int world_rank, struct buffer* buffer)
{
  struct frame_snapshot snapshot = buffer->stack_location.snapshot;
  if (snapshot.end == 0)
    return;
  struct tracked_frame** link = &pending_buffers.ranks[world_rank].innermost_frame;
  while (*link != nullptr && (*link)->snapshot.end < snapshot.end)
    link = &(*link)->outer;
  if (*link == nullptr || (*link)->snapshot.end != snapshot.end ||
      ((*link)->snapshot.return_address != snapshot.return_address && !LIST_EMPTY(&(*link)->buffers))) {
    struct tracked_frame* frame = object_pool_allocate(&pending_buffers.frame_pool, sizeof *frame);
    *frame = (struct tracked_frame){*link};
    *link = frame;
  }
  (*link)->snapshot = snapshot;
  LIST_INSERT_HEAD(&(*link)->buffers, buffer, frame_link);
}

void stack_buffers_untrack_buffer(struct buffer* buffer)
{
  if (buffer->frame_link.le_prev != nullptr)
    LIST_REMOVE(buffer, frame_link);
  buffer->frame_link.le_prev = nullptr;
}

/* Other variables reuse the addresses of `buffer` from now on, so it leaves its index and its conflicts are discarded.
 */
[[gnu::noinline]] static void record_expired_buffer(const struct call_context* context, struct buffer* buffer)
{
  buffer_lifetime_record_violation(context, buffer, buffer->owner->stack,
                                   "it is a local variable whose function or block has ended: declare it in an "
                                   "enclosing scope, or complete the operation first");
  pending_buffers_move_to_index(buffer, nullptr);
  buffer_conflicts_flush(buffer->owner, false);
  stack_buffers_untrack_buffer(buffer);
}

static bool has_inlined_function_returned(const struct call_context* context, const struct buffer* buffer)
{
  return UNLIKELY(buffer->stack_location.inlined_variable != nullptr) &&
         live_frames_has_inlined_function_returned(context, buffer->stack_location.snapshot,
                                                   buffer->stack_location.inlined_variable);
}

/* A send whose request was freed has no completion on its rank, so the newest such buffers of `frame` are checked at
 * each call. This needs a watched build: otherwise the optimizer may merge the function's later calls with those of
 * other functions. */
static void check_freed_sends(const struct call_context* context, struct tracked_frame* frame)
{
  for (struct buffer* buffer; (buffer = LIST_FIRST(&frame->buffers)) != nullptr &&
                              buffer->owner->request_free_stack != 0 && shadow_memory_is_enabled() &&
                              has_inlined_function_returned(context, buffer);)
    record_expired_buffer(context, buffer);
}

[[gnu::noinline]] static void remove_returned_frames(const struct call_context* context,
                                                     struct tracked_frame** innermost)
{
  while (*innermost != nullptr &&
         (LIST_EMPTY(&(*innermost)->buffers) || UNLIKELY(live_frames_has_returned(context, (*innermost)->snapshot)))) {
    struct tracked_frame* frame = *innermost;
    for (struct buffer* buffer; (buffer = LIST_FIRST(&frame->buffers)) != nullptr;) {
      record_expired_buffer(context, buffer);
      if (buffer->access == BUFFER_IS_WRITTEN)
        delivery_filter_add(buffer->owner, (uintptr_t)buffer->interval.start);
    }
    *innermost = frame->outer;
    object_pool_free(&pending_buffers.frame_pool, frame);
  }
  if (*innermost != nullptr)
    check_freed_sends(context, *innermost);
}

bool stack_buffers_has_tracked_frames(int world_rank)
{
  return pending_buffers.ranks[world_rank].innermost_frame != nullptr;
}

void stack_buffers_check_frames(const struct call_context* context)
{
  if (stack_buffers_has_tracked_frames(context->rank->world_rank))
    remove_returned_frames(context, &pending_buffers.ranks[context->rank->world_rank].innermost_frame);
}

void stack_buffers_check_scopes(const struct call_context* context, struct buffer_list* list)
{
  FOR_EACH_BUFFER (buffer, list) {
    if (buffer->index == nullptr || buffer->stack_location.snapshot.end == 0)
      continue;
    /* A function that declares the request also waits for it, in code that the optimizer may share with other
     * functions. */
    if ((!buffer->shares_function_with_request && has_inlined_function_returned(context, buffer)) ||
        local_lifetimes_has_ended(context, &buffer->stack_location, (uintptr_t)buffer->interval.start,
                                  shadow_memory_is_enabled()))
      record_expired_buffer(context, buffer);
  }
}
