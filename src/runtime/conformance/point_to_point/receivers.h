/* What the senders of messages must know about each receiving rank.
 *
 * SMPI aborts on a send to a terminated actor, so a rank does not terminate while a send to it is being posted, and
 * later sends are redirected. A cancelled send leaves a gap in SMPI's sequence numbers, which only the receiver's
 * transport can skip; it does so before each receive and probe. */
#ifndef SMPI_LEAKS_POINT_TO_POINT_RECEIVERS_H
#define SMPI_LEAKS_POINT_TO_POINT_RECEIVERS_H

#include "common/branch_hints.h"
#include "runtime/objects/communicator.h"
#include "runtime/simgrid/sim_messages.h"

#include <glib.h>

struct receiver {
  int sender_count; /* the ranks that are in a call that posts a send to it */
  bool has_exited;
  bool is_parked;     /* it is blocked in a probe, until the next send to it */
  bool is_starting;   /* it is posting several receives in one call of SMPI */
  MPI_Comm transport; /* of the receive or probe that it is in, or nullptr */
  GSList* gaps;       /* struct sequence_position */
};

/* By world rank. */
extern struct receiver* receivers;

void receivers_init(int rank_count);
void receivers_destroy(void);

/* Returns false if the actor of `world_rank` has terminated. Otherwise receivers_end_send must follow the posting of
 * the send. Other ranks may run. */
bool receivers_begin_send(int world_rank);

static inline void receivers_end_send(int world_rank)
{
  receivers[world_rank].sender_count--;
}

/* The slow path of receivers_begin_receive. */
void receivers_skip_gaps(struct receiver* receiver);

/* These bracket each receive and probe of the program. */
static inline void receivers_begin_receive(int world_rank, MPI_Comm transport)
{
  receivers[world_rank].transport = transport;
  if (UNLIKELY(receivers[world_rank].gaps != nullptr))
    receivers_skip_gaps(&receivers[world_rank]);
}

static inline void receivers_end_receive(int world_rank)
{
  receivers[world_rank].transport = nullptr;
}

/* sim_messages_find_message for the calling rank. `source` is a rank in the transport. Other ranks may run first. */
MPI_Request receivers_find_message(const struct communicator* communicator, int source, int tag,
                                   struct transfer_result* found);

/* Cancels `send`, whose receiver is `world_rank`. Returns false if that is too late. Other ranks may run first. */
bool receivers_cancel_send(int world_rank, MPI_Request send);

#endif
