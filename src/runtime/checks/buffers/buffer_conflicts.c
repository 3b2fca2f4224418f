#include "runtime/checks/buffers/buffer_conflicts.h"

#include "common/branch_hints.h"
#include "runtime/checks/buffers/pending_buffers.h"
#include "runtime/checks/buffers/send_stores.h"

struct conflict {
  enum kind kind;
  stack_id stack;
  uint64_t count;
  struct item item;
};

/* A buffer-access is compared by source location only, so it counts once for each line, regardless of its callers. */
static struct conflict* find_conflict(const struct buffer_list* list, enum kind kind, stack_id stack)
{
  for (guint i = 0; list->conflicts != nullptr && i < list->conflicts->len; i++) {
    struct conflict* conflict = &g_array_index(list->conflicts, struct conflict, i);
    if (conflict->kind == kind && (kind == KIND_BUFFER_ACCESS ? traces_has_same_source_location(conflict->stack, stack)
                                                              : conflict->stack == stack))
      return conflict;
  }
  return nullptr;
}

static void add_conflict(struct call_context* context, struct buffer_list* list, enum kind kind,
                         const struct buffer* reported_buffer)
{
  if (list->conflicts == nullptr)
    list->conflicts = g_array_new(FALSE, FALSE, sizeof(struct conflict));
  struct conflict conflict = {kind, call_context_get_stack(context), 1,
                              pending_buffers_create_item(context, reported_buffer)};
  conflict.item.related[RELATION_PENDING] = traces_get(list->stack);
  g_array_append_val(list->conflicts, conflict);
}

[[gnu::noinline]] static void record_overlap(struct call_context* context, const struct buffer* pending_buffer,
                                             const struct buffer* new_buffer)
{
  struct conflict* conflict =
      find_conflict(pending_buffer->owner, KIND_BUFFER_OVERLAP, call_context_get_stack(context));
  if (conflict != nullptr)
    conflict->count++;
  else
    add_conflict(context, pending_buffer->owner, KIND_BUFFER_OVERLAP, new_buffer);
}

/* Returns a pending buffer that overlaps `written`, or nullptr. Each such send buffer leaves PENDING_READ, so that it
 * is reported as an overlap and not also as modified. */
static struct buffer* find_overlap_with_written(struct interval_index* indexes, const struct buffer* written)
{
  for (struct buffer* send;
       (send = pending_buffers_find_overlap(&indexes[PENDING_READ], &written->interval)) != nullptr;)
    pending_buffers_move_to_index(send, &indexes[PENDING_READ_AND_WRITTEN]);
  struct buffer* receive = pending_buffers_find_overlap(&indexes[PENDING_WRITTEN], &written->interval);
  return receive != nullptr ? receive
                            : pending_buffers_find_overlap(&indexes[PENDING_READ_AND_WRITTEN], &written->interval);
}

bool buffer_conflicts_check_overlap(struct call_context* context, struct buffer_list* list)
{
  struct interval_index* indexes = pending_buffers.ranks[context->rank->world_rank].indexes;
  bool is_overwritten = false;
  struct buffer* pending_buffer = nullptr;
  const struct buffer* new_buffer = nullptr;
  FOR_EACH_BUFFER (buffer, list) {
    struct buffer* overlapping = nullptr;
    if (buffer_is_written(buffer))
      overlapping = find_overlap_with_written(indexes, buffer);
    else if (buffer_is_read(buffer))
      overlapping = pending_buffers_find_overlap(&indexes[PENDING_WRITTEN], &buffer->interval);
    is_overwritten |= overlapping != nullptr && buffer_is_read(buffer);
    if (overlapping != nullptr && (pending_buffer == nullptr || buffer_is_written(buffer))) {
      pending_buffer = overlapping;
      new_buffer = buffer;
    }
  }
  if (UNLIKELY(pending_buffer != nullptr))
    record_overlap(context, pending_buffer, new_buffer);
  return is_overwritten;
}

static bool record_receive_buffer_access(struct interval* interval, void* context)
{
  const struct buffer* buffer = (const struct buffer*)interval;
  if (find_conflict(buffer->owner, KIND_BUFFER_ACCESS, call_context_get_stack(context)) == nullptr)
    add_conflict(context, buffer->owner, KIND_BUFFER_ACCESS, buffer);
  return false;
}

struct store {
  struct call_context* context;
  const struct interval* bytes;
  bool may_be_copy_back;
};

static bool record_send_buffer_store(struct interval* interval, void* user_data)
{
  const struct store* store = user_data;
  send_stores_record((struct buffer*)interval, store->context, store->bytes, store->may_be_copy_back);
  return false;
}

/* Returns whether each byte of `bytes`, one contiguous range, is in some buffer of `index`. */
static bool is_fully_covered(struct interval_index* index, const struct interval* bytes)
{
  struct interval byte;
  for (int64_t address = bytes->start; address < bytes->footprint.end; address++) {
    interval_set_range(&byte, (struct strided_range){address, 1, 0, 1});
    if (pending_buffers_find_overlap(index, &byte) == nullptr)
      return false;
  }
  return true;
}

void buffer_conflicts_record_access(struct call_context* context, const struct interval* bytes, enum access_kind kind)
{
  struct interval_index* indexes = pending_buffers.ranks[context->rank->world_rank].indexes;
  if (kind == ACCESS_OPTIMISED_LOAD && !is_fully_covered(&indexes[PENDING_WRITTEN], bytes))
    return;
  interval_index_visit(&indexes[PENDING_WRITTEN], bytes, record_receive_buffer_access, context);
  if (access_is_store(kind))
    interval_index_visit(&indexes[PENDING_READ], bytes, record_send_buffer_store,
                         &(struct store){context, bytes, kind == ACCESS_ASSIGNMENT});
}

[[gnu::noinline]] void buffer_conflicts_flush(struct buffer_list* list, bool should_report)
{
  for (guint i = 0; should_report && list->conflicts != nullptr && i < list->conflicts->len; i++) {
    const struct conflict* conflict = &g_array_index(list->conflicts, struct conflict, i);
    /* A buffer-freed takes precedence over the loads and stores of the same memory. */
    if (conflict->kind == KIND_BUFFER_OVERLAP || list->lifetime_violation == nullptr)
      run_state_add_finding(conflict->kind, conflict->stack, &conflict->item, conflict->count);
  }
  g_clear_pointer(&list->conflicts, g_array_unref);
}
