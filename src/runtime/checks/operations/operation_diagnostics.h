/* The details of a point-to-point operation that reports show. Each function accepts an `operation` of nullptr. */
#ifndef SMPI_LEAKS_OPERATIONS_OPERATION_DIAGNOSTICS_H
#define SMPI_LEAKS_OPERATIONS_OPERATION_DIAGNOSTICS_H

#include "runtime/checks/messages/message_descriptor.h"

struct operation;

/* A message that is longer than the pending receive that it matches, or has a different datatype. */
struct message_mismatch {
  const struct message_descriptor* sent;
  const struct message_descriptor* receive;
  int sender_world_rank;
  stack_id send_stack;
};

/* Stores the peer, tag and size of a point-to-point `operation` in `item`. */
void operation_describe(const struct operation* operation, struct item* item);

/* The same for the operation of a matched message, with its send. */
void operation_describe_matched_message(const struct operation* operation, struct item* item);

/* If `operation` is a pending receive, adds to `item` a message that differs from it only in tag or communicator. */
void operation_find_near_miss(const struct operation* operation, struct item* item);

/* Returns whether `operation` is a pending receive whose matched message is too long (if `checks_length`) or has a
 * different datatype (otherwise). Fills `mismatch` if so. */
bool operation_find_mismatch(const struct operation* operation, bool checks_length, struct message_mismatch* mismatch);

#endif
