/* Lets a member of a collective wait until all members have entered it.
 *
 * Each instance of a collective (collective_tracker.h) is a barrier, which opens when all members have arrived with the
 * same call and root. A member that waits has an event in a request, which the last member signals. */
#ifndef SMPI_LEAKS_SCHEDULER_COLLECTIVE_BARRIER_H
#define SMPI_LEAKS_SCHEDULER_COLLECTIVE_BARRIER_H

#include "runtime/checks/messages/collective_tracker.h"
#include "runtime/scheduler/scheduled_call.h"

void collective_barrier_init(void);
void collective_barrier_destroy(void);

/* Records the arrival of the collective `call`. Unless `waiter` is nullptr, it cannot complete before the barrier
 * opens. Returns the barrier's id, which is 0 for fewer than two members. Other ranks may run. */
uint64_t collective_barrier_add_member(const struct call* call, struct request* waiter);

/* Returns the barrier `barrier_id`, or nullptr if it has opened. */
const struct collective_instance* collective_barrier_find_closed(uint64_t barrier_id);

/* Whether common MPI implementations may return from the barrier's call before all members have entered it. */
bool collective_barrier_is_optional(const struct collective_instance* barrier);

/* Returns the world rank of the first member that has not arrived, or whose call or root differs from that of the
 * member `waiting_world_rank`. */
int collective_barrier_find_blocking_rank(const struct collective_instance* barrier, int waiting_world_rank);

#endif
