/* The functions that apply to all operations of a rank, or of the run. */
#ifndef SMPI_LEAKS_OPERATIONS_OPERATIONS_H
#define SMPI_LEAKS_OPERATIONS_OPERATIONS_H

#include "runtime/checks/buffers/buffer_access.h"
#include "runtime/checks/messages/message_descriptor.h"
#include "runtime/state/call_context.h"

/* Initializes the operations, and the message, buffer and access checks, for world ranks below `rank_count`. */
void operations_init(int rank_count);

/* Frees the state that operations_init creates, and reports nothing. All operations become invalid. The caller must
 * first release those that are completed, and the inactive persistent ones whose buffer is on the stack. */
void operations_destroy(void);

/* Returns whether a pending buffer of `rank` may be a local variable. */
bool operations_has_local_buffers(const struct rank* rank);

/* Call at the start of each MPI call: detects pending buffers whose stack frame has returned. Does nothing unless
 * operations_has_local_buffers is true. */
void operations_check_frames(const struct call_context* context);

/* Returns whether any operation or window of `rank` references application memory. */
bool operations_has_buffers(const struct rank* rank);

/* Returns true if MPI still references memory in `deallocation`. The caller must then skip the deallocation. */
bool operations_defer_free(struct call_context* context, const struct deallocation* deallocation);

/* Returns whether operation_is_status_required is true for any operation of `rank`. */
bool operations_is_any_status_required(const struct rank* rank);

/* Call at MPI_Finalize: completes the calling rank's unmatched sends whose requests were freed. */
void operations_complete_freed_sends(struct call_context* context);

/* Ends all operations, and reports each unreceived message for which `is_lost` returns true. Returns the number of the
 * other messages in flight. */
uint64_t operations_report(rank_predicate* has_finished, lost_message_predicate* is_lost);

#endif
