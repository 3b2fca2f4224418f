/* A map from the sent messages that provably have no matching receive yet to a value. If a match is uncertain, as with
 * a wildcard, the message is removed early, so that membership never causes a false positive. */
#ifndef SMPI_LEAKS_MESSAGES_UNMATCHED_SENDS_H
#define SMPI_LEAKS_MESSAGES_UNMATCHED_SENDS_H

#include "runtime/checks/messages/messages.h"

/* Must be zero-initialized. */
struct unmatched_sends {
  GTree* values; /* by envelope and serial; nullptr while the set is empty */
};

typedef void match_handler(void* value, struct call_context* receive);

/* Returns false and inserts nothing if `reference` is stale or its message may already be matched. */
bool unmatched_sends_insert(struct unmatched_sends* sends, struct message_reference reference, void* value);

/* Removes the message with `envelope` and `serial` and returns its value, or returns nullptr if it is not in the set.
 */
void* unmatched_sends_remove(struct unmatched_sends* sends, struct envelope envelope, uint64_t serial);

/* Removes each message that may match the receive for `envelope` that the call `receive` posts, and passes its value to
 * `on_match`. */
void unmatched_sends_match_receive(struct unmatched_sends* sends, struct call_context* receive,
                                   struct envelope envelope, match_handler* on_match);

/* Removes all messages, and passes each value to `on_remove` with a `receive` of nullptr. */
void unmatched_sends_clear(struct unmatched_sends* sends, match_handler* on_remove);

static inline bool unmatched_sends_is_empty(const struct unmatched_sends* sends)
{
  return sends->values == nullptr;
}

#endif
