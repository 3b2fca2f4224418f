/* The state transitions of the buffers of one operation: added, pending, inactive, completed. */
#ifndef SMPI_LEAKS_BUFFER_LIST_H
#define SMPI_LEAKS_BUFFER_LIST_H

#include "runtime/checks/buffers/buffer.h"

/* Adds a buffer to `list`. The caller fills its byte set. */
struct buffer* buffer_list_add_buffer(struct buffer_list* list, enum buffer_access access, struct buffer_origin origin);

/* Unlinks and frees the buffer that `link` points to, which must not be in an index. */
void buffer_list_remove_buffer(struct buffer** link);

/* Frees the buffers of `list`, which must not be pending. */
void buffer_list_clear(struct buffer_list* list);

/* Frees the buffers of each pending or inactive list of `world_rank`, and reports nothing. */
void buffer_list_clear_all(int world_rank);

/* Call when a blocking call has used `list`: checks it against the rank's pending buffers. */
void buffer_list_check_blocking_use(struct call_context* context, struct buffer_list* list);

/* Call when the persistent request of `list` becomes inactive. A deallocation of its memory is then reported only if
 * the request is started again. */
void buffer_list_set_inactive(int world_rank, struct buffer_list* list);

/* Call when a non-blocking call returns: checks `list` against the rank's pending buffers, and makes it pending. */
void buffer_list_post(struct call_context* context, struct buffer_list* list);

static inline bool buffer_list_is_pending(const struct buffer_list* list)
{
  return list->link.le_prev != nullptr;
}

/* Ends the pending state of `list`, and reports its violations. */
void buffer_list_complete(struct call_context* completion, struct buffer_list* list);

/* As buffer_list_complete, for a send whose request was freed. `context` is the matching receive or the sender's
 * MPI_Finalize. */
void buffer_list_complete_freed_send(struct call_context* context, struct buffer_list* list);

/* Ends the pending state of `list` without a completion. Reports its recorded violations if `should_report`. */
void buffer_list_abandon(struct buffer_list* list, bool should_report);

/* Abandons each pending list of `world_rank` and reports its violations, for a rank that terminated early. */
void buffer_list_abandon_all(int world_rank);

#endif
