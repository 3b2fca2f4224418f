/* Attributes each thread that the program creates to an owner rank. The hooks of pthread_create and thrd_create wrap
 * the start routine, and the wrapper stores the owner in thread-local storage. */
#ifndef SMPI_LEAKS_STATE_THREADS_H
#define SMPI_LEAKS_STATE_THREADS_H

#include "common/branch_hints.h"
#include "runtime/state/ranks.h"

void threads_add_hooks(GArray* hooks);

/* Returns the owner of the calling thread, which must not be one that runs actors, or nullptr. */
struct rank* threads_get_owner_rank(void);

/* Whether a thread that a rank has created, other than that of a pool, has not yet returned. */
bool threads_has_running_thread(void);

/* Returns the rank that runs on or owns the calling thread; nullptr if there is none, or after ranks_stop_tracking. */
static inline struct rank* threads_get_current_rank(void)
{
  return LIKELY(actors_current_context != nullptr) ? ranks_get_current() : threads_get_owner_rank();
}

#endif
