#include "runtime/checks/buffers/pending_buffers.h"

struct pending_buffers pending_buffers;

void pending_buffers_init(int rank_count)
{
  pending_buffers = (struct pending_buffers){g_new0(struct rank_buffers, rank_count), rank_count};
}

void pending_buffers_destroy(void)
{
  for (int world_rank = 0; world_rank < pending_buffers.rank_count; world_rank++) {
    for (enum pending_class pending_class = 0; pending_class < PENDING_CLASS_COUNT; pending_class++)
      interval_index_destroy(pending_buffers_get_index(world_rank, pending_class));
  }
  interval_index_destroy(&pending_buffers.pair_index);
  /* A pooled buffer retains its list of ranges for reuse. */
  while (pending_buffers.buffer_pool.free_list != nullptr) {
    struct buffer* buffer = object_pool_allocate(&pending_buffers.buffer_pool, sizeof *buffer);
    byte_set_clear(&buffer->interval.bytes);
  }
  object_pool_destroy(&pending_buffers.buffer_pool);
  object_pool_destroy(&pending_buffers.frame_pool);
  g_free(pending_buffers.ranks);
  pending_buffers = (struct pending_buffers){};
}

void pending_buffers_move_to_index(struct buffer* buffer, struct interval_index* index)
{
  if (buffer->index != nullptr)
    interval_index_erase(buffer->index, &buffer->interval);
  buffer->index = index;
  if (index != nullptr)
    interval_index_insert(index, &buffer->interval);
}

[[gnu::noinline]] struct item pending_buffers_create_item(const struct call_context* context,
                                                          const struct buffer* buffer)
{
  struct item item = call_context_create_item(context);
  item.type = ITEM_SIZED;
  item.sized = (struct sized_item){{(uintptr_t)buffer->interval.start}, (uint64_t)buffer->interval.size};
  return item;
}
