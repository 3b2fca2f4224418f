/* The state of message matching.
 *
 * A send appends a message to the channel of its envelope, a FIFO queue. A posted receive is appended to its rank's
 * pending receives. When it completes, its status resolves any wildcard, and it removes the oldest message of that
 * channel. A receive whose message cannot be identified, or that never completes, is deferred. At the end of the run
 * the deferred receives are matched in the order of posting, and each remaining message is unreceived. To find the
 * message of a receive that is still pending, a matching round lets the pending receives claim messages in the order of
 * posting, without removing them. */
#ifndef SMPI_LEAKS_MESSAGE_STATE_H
#define SMPI_LEAKS_MESSAGE_STATE_H

#include "runtime/checks/messages/envelope.h"
#include "runtime/stacktrace/stacks.h"
#include "runtime/state/pool/object_pool.h"

#include <sys/queue.h>

struct deferred_receive {
  struct envelope envelope;
  uint64_t serial;
  stack_id stack;    /* 0 if reports must not show the receive */
  struct item* leak; /* owned; reported if no message matches, or nullptr */
};

struct rank_messages {
  LIST_HEAD(, channel) incoming_channels; /* the non-empty channels to this rank */
  TAILQ_HEAD(, receive) pending_receives; /* in the order of posting */
  uint32_t status_required_count;         /* of `pending_receives` */
  bool has_deferred_receive;
};

struct message_state {
  struct rank_messages* ranks; /* by world rank */
  GHashTable* channels;        /* by envelope */
  guint sweep_threshold;       /* the size of `channels` at which the empty ones are freed */
  guint sweep_margin;          /* the minimum number of new channels between two sweeps */
  struct object_pool message_pool;
  struct object_pool channel_pool;
  GArray* deferred_receives;
  uint64_t last_matching_round;
};

extern struct message_state message_state;

void message_state_init(int rank_count);

/* Frees all messages, channels and deferred receives. */
void message_state_destroy(void);

#endif
