/* The buffers of an operation. */
#ifndef SMPI_LEAKS_BUFFER_H
#define SMPI_LEAKS_BUFFER_H

#include "runtime/checks/bounds/buffer_bounds.h"
#include "runtime/checks/buffers/buffer_access.h"
#include "runtime/state/bytes/interval_index.h"

#include <sys/queue.h>

struct buffer {
  struct interval interval;     /* first, so that an interval pointer converts to its buffer */
  struct interval_index* index; /* the index that contains it, or nullptr */
  struct buffer* next;          /* in `owner` */
  struct buffer_list* owner;
  enum buffer_access access;
  struct buffer_origin origin;
  struct stack_location stack_location;
  LIST_ENTRY(buffer) frame_link; /* in its tracked frame; `le_prev` is nullptr if it has none */
  uint64_t content_hash;
  const struct call_context* checked_by_wait; /* the wait that has already compared `content_hash`, or nullptr */
  bool was_modified;                          /* the result of that comparison */
  bool is_overwritten;                        /* its own operation writes into it */
  bool shares_function_with_request;          /* both are variables of one inlined function */
  bool is_in_shadow_memory;
  stack_id first_store;                        /* the first watched store into a pending send buffer, or 0 */
  struct unconfirmed_store* unconfirmed_store; /* see send_stores.h; nullptr unless the buffer is pending */
};

/* The buffers of one operation. Must be zero-initialized. */
struct buffer_list {
  struct buffer* first;
  LIST_ENTRY(buffer_list) link; /* in its rank's `pending_lists`; `le_prev` is nullptr unless it is pending */
  stack_id stack;               /* of the call that posted the buffers */
  stack_id request_free_stack;  /* 0 unless the operation is an unmatched send whose request was freed */
  int world_rank;               /* that posted the buffers */
  double time;
  bool is_persistent;
  struct lifetime_violation* lifetime_violation; /* see buffer_lifetime.h; nullptr if there is none */
  GArray* conflicts;                             /* see buffer_conflicts.h; nullptr if there are none */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `each` */
#define FOR_EACH_BUFFER(each, list) for (struct buffer* each = (list)->first; (each) != nullptr; (each) = (each)->next)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool buffer_is_read(const struct buffer* buffer)
{
  return buffer->access == BUFFER_IS_READ || buffer->access == BUFFER_IS_COMPARED;
}

static inline bool buffer_is_written(const struct buffer* buffer)
{
  return buffer->access == BUFFER_IS_WRITTEN || buffer->access == BUFFER_IS_ATTACHED;
}

#endif
