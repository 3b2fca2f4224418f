/* The state of the buffer checks.
 *
 * A buffer is pending from the non-blocking call that posts it to the completion of its operation. Each rank stores its
 * pending buffers in one interval index for each class of access. A later MPI call, a watched load or store, and a
 * deallocation each query the indexes with their own bytes. A hit is recorded in the buffer_list of the pending
 * operation, and is reported when that operation ends: a request that never completes is one leak, regardless of what
 * happens to its memory. A send buffer is also hashed when it is posted and when it completes, and a buffer on the
 * stack is linked to its frame, so that the frame's return is detected. */
#ifndef SMPI_LEAKS_PENDING_BUFFERS_H
#define SMPI_LEAKS_PENDING_BUFFERS_H

#include "runtime/checks/buffers/buffer.h"
#include "runtime/state/pool/object_pool.h"

enum pending_class {
  PENDING_WRITTEN,
  PENDING_READ,
  PENDING_READ_AND_WRITTEN, /* a send buffer that overlaps a receive buffer */
  PENDING_REFERENCED,
  PENDING_INACTIVE, /* of a persistent request that is not started */
  PENDING_CLASS_COUNT
};

struct rank_buffers {
  LIST_HEAD(, buffer_list) pending_lists;
  struct tracked_frame* innermost_frame; /* see stack_buffers.h */
  struct interval_index indexes[PENDING_CLASS_COUNT];
};

struct pending_buffers {
  struct rank_buffers* ranks; /* by world rank */
  int rank_count;
  struct object_pool buffer_pool;
  struct object_pool frame_pool;
  struct interval_index pair_index; /* compares two buffers of one call, and is empty between comparisons */
};

extern struct pending_buffers pending_buffers;

void pending_buffers_init(int rank_count);

/* Frees the state. Call buffer_list_clear_all for each rank first. */
void pending_buffers_destroy(void);

/* Removes `buffer` from its current index, if any, and inserts it into `index` unless that is nullptr. */
void pending_buffers_move_to_index(struct buffer* buffer, struct interval_index* index);

static inline struct interval_index* pending_buffers_get_index(int world_rank, enum pending_class pending_class)
{
  return &pending_buffers.ranks[world_rank].indexes[pending_class];
}

/* Returns a buffer in `index` that overlaps `query`, or nullptr. */
static inline struct buffer* pending_buffers_find_overlap(struct interval_index* index, const struct interval* query)
{
  return (struct buffer*)interval_index_visit(index, query, nullptr, nullptr);
}

/* Returns an item with the address and size of `buffer`, and the rank and time of `context`. */
struct item pending_buffers_create_item(const struct call_context* context, const struct buffer* buffer);

#endif
