/* Memory whose lifetime ends while MPI references it. The violation is recorded in the buffer_list, and reported as a
 * buffer-freed when its operation ends. A deallocation is deferred until then. */
#ifndef SMPI_LEAKS_BUFFER_LIFETIME_H
#define SMPI_LEAKS_BUFFER_LIFETIME_H

#include "runtime/checks/buffers/buffer.h"

/* Records that the lifetime of `buffer` ended, as a finding at `stack`, unless its list already has a violation. `fix`
 * is nullptr for the default hint. */
void buffer_lifetime_record_violation(const struct call_context* context, const struct buffer* buffer, stack_id stack,
                                      const char* fix);

/* Returns true if pending or inactive buffers of the calling rank overlap `deallocation`. It then runs when the last of
 * their operations completes. */
bool buffer_lifetime_defer_free(struct call_context* context, const struct deallocation* deallocation);

/* Frees the violation of `list`, after reporting it if `should_report`. Unless `is_complete`, MPI may still access the
 * memory, so the deferred frees of `list` never run. */
void buffer_lifetime_flush_violation(struct buffer_list* list, bool should_report, bool is_complete);

#endif
