/* Detects pending buffers that are local variables whose function or block has ended. Each rank has a list of the
 * frames that contain pending buffers, innermost first. */
#ifndef SMPI_LEAKS_STACK_BUFFERS_H
#define SMPI_LEAKS_STACK_BUFFERS_H

#include "runtime/checks/buffers/buffer.h"

/* Call when `buffer` becomes pending. Does nothing unless it is on the stack. */
void stack_buffers_track_buffer(int world_rank, struct buffer* buffer);

/* Call when `buffer` is no longer pending. */
void stack_buffers_untrack_buffer(struct buffer* buffer);

bool stack_buffers_has_tracked_frames(int world_rank);

/* Call at the start of each MPI call: records a lifetime violation for each buffer whose frame has returned. */
void stack_buffers_check_frames(const struct call_context* context);

/* Call at the completion of `list`: records a lifetime violation for a buffer whose block or inlined function has ended
 * although its frame is live. */
void stack_buffers_check_scopes(const struct call_context* context, struct buffer_list* list);

#endif
