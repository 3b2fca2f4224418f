/* Reports the collectives that some members of a communicator never call, as lost messages.
 *
 * The calls are matched separately for each function and root, so that a skipped collective is reported itself, and not
 * the later ones. Each call whose instance is incomplete at the end of the run is a finding. */
#ifndef SMPI_LEAKS_MESSAGES_UNMATCHED_COLLECTIVES_H
#define SMPI_LEAKS_MESSAGES_UNMATCHED_COLLECTIVES_H

#include "runtime/checks/messages/comm_key.h"
#include "runtime/checks/messages/message_descriptor.h"
#include "runtime/objects/communicator.h"
#include "runtime/state/call_context.h"

void unmatched_collectives_init(void);
void unmatched_collectives_destroy(void);

/* Call before SMPI, which aborts if it sends to a member that has terminated. `root` may be NO_ROOT. */
void unmatched_collectives_record_call(struct call_context* context, const struct communicator* communicator, int root);

/* Adds a finding for each unmatched call that `is_lost` accepts. */
void unmatched_collectives_report(lost_message_predicate* is_lost);

#endif
