/* The receives that are posted and not yet complete, and the message that each matches. */
#ifndef SMPI_LEAKS_MESSAGES_RECEIVES_H
#define SMPI_LEAKS_MESSAGES_RECEIVES_H

#include "runtime/checks/messages/messages.h"

/* Must be zero-initialized. The functions that end a receive do nothing unless it is pending. */
struct receive {
  const struct message_descriptor* descriptor; /* nullptr unless it is pending */
  TAILQ_ENTRY(receive) link;
  uint64_t serial;
  stack_id stack;
  bool is_status_required;
};

static inline bool receive_is_pending(const struct receive* receive)
{
  return receive->descriptor != nullptr;
}

bool receives_is_any_status_required(int world_rank);

/* `descriptor` must stay valid until the receive ends. */
void receive_post(struct receive* receive, const struct message_descriptor* descriptor);

/* Ends `receive` without a message, for a call that has failed or a receive that is cancelled. */
void receive_remove(struct receive* receive);

/* For a matched probe that has found a message with the envelope of `descriptor`: removes that message, and copies it
 * to `*removed`. Returns false if there is none. */
bool receives_remove_probed_message(const struct message_descriptor* descriptor, struct message* removed);

/* Returns false only if no receive that has been posted so far can have matched `message`. */
bool receives_can_have_matched(const struct message* message);

/* The arguments are the fields of the status. `source_comm_rank` is negative if the status identifies no message. */
void receive_complete(struct receive* receive, int source_comm_rank, int tag);

/* Ends `receive` without a completion. It is deferred, since it may still match a message. */
void receive_abandon(struct receive* receive);

/* As receive_abandon, for a pending `receive`. If no message ever matches it, `leak` is reported at `creation_stack`.
 */
void receive_abandon_as_leak(struct receive* receive, stack_id creation_stack, const struct item* leak);

/* Returns the message that the pending `receive` matches, or nullptr. */
const struct message* receive_find_message(const struct receive* receive);

/* Ends and defers each pending receive of `world_rank`. */
void receives_abandon_all(int world_rank);

#endif
