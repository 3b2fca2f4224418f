/* The messages that wait in SMPI's mailboxes for a receive. A message is denoted by the request of its send.
 *
 * SMPI numbers the messages with the same communicator, source, destination and tag, and matches them only in that
 * order. So the receiver must skip the number of a message that leaves the sequence. */
#ifndef SMPI_LEAKS_SIMGRID_SIM_MESSAGES_H
#define SMPI_LEAKS_SIMGRID_SIM_MESSAGES_H

#include "runtime/simgrid/sim_transfers.h"

#ifdef __cplusplus
extern "C" {
#endif

struct sequence_position {
  int context; /* SMPI's id of the communicator */
  int source;
  int destination;
  int tag;
  unsigned number;
};

/* Makes the mailboxes of `rank` in `comm` accessible to the functions below. Other ranks may run. */
void sim_messages_open_mailboxes(MPI_Comm comm, int rank);

/* Returns the message that a receive of the calling rank must match, and describes it in `*result`; or nullptr. It
 * must follow each successful probe of SMPI, which leaves its message in a state in which it cannot be cancelled. */
MPI_Request sim_messages_find_message(int source, int tag, MPI_Comm comm, struct transfer_result* result);

/* With eager sends, a receive of small capacity waits in a mailbox that a send searches last. If the calling rank's
 * next `receive` could take the message of such an earlier one, this moves those to the main mailbox. Other ranks may
 * run. */
void sim_messages_order_receives(const struct transfer* receive, int64_t capacity);

/* Whether the calling rank has a message from itself on `comm`, or a receive that could match one. */
bool sim_messages_has_self_transfer(MPI_Comm comm);

/* Hides the message that sim_messages_find_message has just returned from all receives and probes, and adds a
 * reference to it. */
void sim_messages_hold_message(MPI_Request message, MPI_Comm comm);

/* Posts `receive`, whose source and tag must be those of the held `message`, and releases that. Other ranks may run. */
MPI_Request sim_messages_receive_held_message(MPI_Request message, const struct transfer* receive);

/* Posts a send that no receive matches, in place of one to a rank whose actor has terminated. Other ranks may run. */
MPI_Request sim_messages_post_undeliverable(const struct transfer* send);

/* Cancels `send`, which must still be finished, and stores its position. Returns false if that is too late: it has been
 * matched or held, or it is complete and has been probed. */
bool sim_messages_cancel_send(MPI_Request send, struct sequence_position* position);

/* Skips `position` and returns true if it is the next one that the receiver's communicator `comm` expects. */
bool sim_messages_skip_position(struct sequence_position position, MPI_Comm comm);

#ifdef __cplusplus
}
#endif

#endif
