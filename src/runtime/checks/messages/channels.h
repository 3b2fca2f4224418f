/* The messages in flight, in one FIFO queue for each envelope. */
#ifndef SMPI_LEAKS_CHANNELS_H
#define SMPI_LEAKS_CHANNELS_H

#include "runtime/checks/messages/message_descriptor.h"

#include <sys/queue.h>

struct message {
  TAILQ_ENTRY(message) link;
  struct channel* channel;
  uint64_t serial; /* 0 after its removal */
  struct message_descriptor descriptor;
  double time;
  stack_id stack;
  int sender_world_rank;
};

/* Returns the new message. The caller sets `serial`, `time`, `stack` and `sender_world_rank`. */
struct message* channels_append_message(const struct message_descriptor* descriptor);

/* The memory of `message` stays readable, since a message_reference may point to it. */
void channels_remove_message(struct message* message);

/* Returns the message with `envelope` that MPI delivers next, or nullptr if there is none. */
struct message* channels_get_oldest_message(struct envelope envelope);

/* Returns the first message from `oldest` on that is not claimed in the matching round `round`, or nullptr. `oldest` is
 * the head of its channel, or nullptr. */
struct message* channels_get_unclaimed_message(struct message* oldest, uint64_t round);

/* Marks `message` and its predecessors as claimed in `round`, which is positive. */
void channels_claim_message(const struct message* message, uint64_t round);

/* Calls `visit` with the oldest message of each channel to `destination_world_rank`. Later messages follow through
 * `link`. */
void channels_visit_incoming(int destination_world_rank, void (*visit)(struct message* oldest, void* user_data),
                             void* user_data);

#endif
