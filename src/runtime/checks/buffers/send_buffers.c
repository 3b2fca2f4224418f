#include "runtime/checks/buffers/send_buffers.h"

#include "common/branch_hints.h"
#include "runtime/checks/buffers/pending_buffers.h"
#include "runtime/checks/buffers/send_stores.h"
#include "runtime/simgrid/computation_timer.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/stacktrace/fault_guard.h"

static constexpr int64_t MIN_LARGE_BYTE_COUNT = 16 << 10;
static constexpr int64_t MIN_LARGE_BLOCK_COUNT = 512;

static void update_hash_unguarded(void* buffer)
{
  ((struct buffer*)buffer)->content_hash = byte_set_hash_content(&((struct buffer*)buffer)->interval.bytes);
}

/* Returns whether hashing `buffer` takes long enough to affect the simulated clock. */
static bool is_large(const struct buffer* buffer)
{
  return buffer->interval.size >= MIN_LARGE_BYTE_COUNT || buffer->interval.block_count >= MIN_LARGE_BLOCK_COUNT;
}

bool send_buffers_update_hash(struct buffer* buffer)
{
  if (is_large(buffer))
    computation_timer_pause();
  bool is_readable = fault_guard_run_callback(update_hash_unguarded, buffer);
  if (is_large(buffer))
    computation_timer_resume();
  return is_readable;
}

/* Memory that the application has made unreadable counts as unmodified. */
static bool is_modified(struct buffer* buffer)
{
  uint64_t posted_hash = buffer->content_hash;
  /* Without privatization, another rank may have written a static variable that a real MPI would not share. */
  return buffer->was_modified || (send_buffers_update_hash(buffer) && buffer->content_hash != posted_hash &&
                                  !objects_is_shared_static((const void*)buffer->interval.start));
}

void send_buffers_check_before_wait(const struct call_context* wait, struct buffer_list* list)
{
  FOR_EACH_BUFFER (buffer, list) {
    if (is_large(buffer) && buffer->index == pending_buffers_get_index(wait->rank->world_rank, PENDING_READ)) {
      buffer->was_modified = is_modified(buffer);
      buffer->checked_by_wait = wait;
    }
  }
}

bool send_buffers_check_modification(struct call_context* completion, struct buffer* buffer)
{
  if (UNLIKELY(buffer->unconfirmed_store != nullptr))
    send_stores_confirm(buffer);
  if (buffer->first_store == 0 && !(buffer->checked_by_wait == completion ? buffer->was_modified : is_modified(buffer)))
    return false;
  struct item item = pending_buffers_create_item(completion, buffer);
  item.rank = buffer->owner->world_rank;
  item.time = buffer->owner->time;
  item.related[RELATION_REQUEST_FREED] = traces_get(buffer->owner->request_free_stack);
  item.related[RELATION_FIRST_STORE] = traces_get(buffer->first_store);
  item.related[RELATION_COMPLETED] = traces_get(call_context_get_stack(completion));
  run_state_add_finding(KIND_BUFFER_MODIFIED, buffer->owner->stack, &item, 1);
  return true;
}

bool send_buffers_is_mapped_for_rank(const struct buffer* buffer, int world_rank)
{
  struct image image;
  bool may_be_static =
      sim_settings.privatization == PRIVATIZATION_MMAP &&
      (buffer->origin.has_addresses || image_find_by_address((uintptr_t)buffer->interval.start, &image));
  return world_rank == buffer->owner->world_rank || (!may_be_static && !actors_has_ended(buffer->owner->world_rank));
}
