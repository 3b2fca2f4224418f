/* Tracks each point-to-point message from its send to its receive. message_state.h describes the algorithm. */
#ifndef SMPI_LEAKS_MESSAGES_H
#define SMPI_LEAKS_MESSAGES_H

#include "runtime/checks/messages/channels.h"
#include "runtime/state/call_context.h"

/* A weak reference to a message, which becomes stale when the message is received. */
struct message_reference {
  struct message* message;
  uint64_t serial;
};

static inline bool message_is_in_flight(struct message_reference reference)
{
  return reference.message != nullptr && reference.message->serial == reference.serial;
}

struct message_reference messages_record_send(struct call_context* context,
                                              const struct message_descriptor* descriptor);

/* Removes the message of a failed or cancelled send, unless `reference` is stale. */
void messages_cancel_send(struct message_reference reference);

/* Removes the message that a completed receive has matched, or defers the receive if `envelope` does not identify the
 * message. `serial` is that of the posting. */
void messages_record_receive(struct envelope envelope, uint64_t serial);

/* Defers a receive to the end of the run, when it matches the oldest remaining message. If there is none and `leak` is
 * not nullptr, `leak` is reported at `stack`. */
void messages_defer_receive(struct envelope envelope, uint64_t serial, stack_id stack, const struct item* leak);

/* Returns the number of a new matching round, in which no message is claimed. */
uint64_t messages_begin_matching_round(void);

/* Claims and returns the oldest message that matches `receive` and is unclaimed in `round`, or returns nullptr. Call it
 * for receives in the order of their posting. */
const struct message* messages_claim_match(struct envelope receive, uint64_t round);

/* Adds to `item` the oldest message in flight that is a near miss of `receive`, if there is one. */
void messages_find_near_miss(struct envelope receive, struct item* item);

/* `item` describes one of `receive` and `sent`. Adds the other, which was posted at `other_stack`, as its near miss. */
void messages_set_near_miss(struct item* item, struct envelope receive, struct envelope sent, stack_id other_stack);

#endif
