/* Keeps shared and exclusive locks of one target apart, which SMPI does not.
 *
 * Requests of one type are admitted together, and then go on to SMPI, whose mutex correctly serializes exclusive ones.
 * The others wait in a queue, and so do later requests of the admitted type, so that none starves. But a holder of a
 * shared lock may itself be waiting for a rank that needs one too. So shared requests that only the queue delays are
 * admitted after a timeout, which grows each time. */
#ifndef SMPI_LEAKS_RMA_LOCKS_H
#define SMPI_LEAKS_RMA_LOCKS_H

#include "runtime/objects/window.h"

void locks_init(int rank_count);
void locks_destroy(void);

/* Blocks until the calling rank is admitted. SimGrid detects it if that is a deadlock. The rank's timed computation
 * must have been simulated, since it precedes the request. */
void locks_acquire_target(struct target_lock* lock, int lock_type);
void locks_release_target(struct target_lock* lock);

#endif
