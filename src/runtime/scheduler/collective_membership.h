/* Determines the ranks that take part in a collective call, and the sequence of calls that it belongs to.
 *
 * MPI orders the collectives of one communicator. MPI_Comm_create_group and the frees of a communicator each form a
 * separate sequence, as do the collectives of each window and file, whose memberships are stored when they are created.
 */
#ifndef SMPI_LEAKS_SCHEDULER_COLLECTIVE_MEMBERSHIP_H
#define SMPI_LEAKS_SCHEDULER_COLLECTIVE_MEMBERSHIP_H

#include "runtime/checks/messages/collective_tracker.h"
#include "runtime/scheduler/scheduled_call.h"

void collective_membership_init(void);
void collective_membership_destroy(void);

struct collective_membership collective_membership_find_for_call(const struct call* call);

/* Call after a blocking collective has succeeded. If it has created a window or file, `barrier_id` identifies the
 * sequence of that object. */
void collective_membership_record_result(const struct call* call, uint64_t barrier_id);

#endif
