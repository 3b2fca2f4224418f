/* Bounds how far rank 0 of new communicators runs ahead of the other members.
 *
 * It only sends the new context, so it never blocks in a loop of constructors. SimGrid's time for each message grows
 * with the number of unreceived ones, so such a loop would take quadratic time. Once a rank has created many
 * communicators that some member has not, it waits until all members have created the latest. */
#ifndef SMPI_LEAKS_COMMUNICATORS_CREATION_BACKLOG_H
#define SMPI_LEAKS_COMMUNICATORS_CREATION_BACKLOG_H

#include "runtime/objects/communicator.h"

void creation_backlog_init(int rank_count);
void creation_backlog_destroy(void);

/* Each member calls this for the new intracommunicator `communicator`. It may block. */
void creation_backlog_record_creation(struct communicator* communicator);

#endif
