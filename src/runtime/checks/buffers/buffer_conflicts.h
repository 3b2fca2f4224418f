/* MPI calls, loads and stores that conflict with a pending buffer. Each is recorded in the pending buffer_list, and
 * reported when its operation ends. */
#ifndef SMPI_LEAKS_BUFFER_CONFLICTS_H
#define SMPI_LEAKS_BUFFER_CONFLICTS_H

#include "runtime/checks/access/accesses.h"
#include "runtime/checks/buffers/buffer.h"

/* Checks `list`, the buffers of the call `context`, against the rank's pending buffers, and records at most one
 * overlap. Returns whether a pending receive writes into a send buffer of `list`. */
bool buffer_conflicts_check_overlap(struct call_context* context, struct buffer_list* list);

/* Records a watched load or store in each pending buffer that it conflicts with. */
access_check buffer_conflicts_record_access;

/* Frees the conflicts of `list`, after reporting them if `should_report`. */
void buffer_conflicts_flush(struct buffer_list* list, bool should_report);

#endif
