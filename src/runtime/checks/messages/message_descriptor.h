/* The send side or the receive side of a point-to-point transfer. */
#ifndef SMPI_LEAKS_MESSAGE_DESCRIPTOR_H
#define SMPI_LEAKS_MESSAGE_DESCRIPTOR_H

#include "report/model/item.h"
#include "runtime/checks/messages/envelope.h"
#include "runtime/stacktrace/stacks.h"

struct message_descriptor {
  struct envelope envelope;
  int peer_comm_rank;            /* the call's source or destination argument, ANY_PEER or NULL_PEER */
  stack_id communicator_stack;   /* 0 for a predefined communicator */
  const char* communicator_name; /* interned, or nullptr */
  uintptr_t basic_type;          /* 0 for a derived datatype */
  int64_t byte_count;            /* or UNKNOWN_BYTES */
};

/* Returns whether a message that is in flight at the end of the run is an error of the application. */
typedef bool lost_message_predicate(int sender_world_rank, int destination_world_rank, uint64_t serial);

/* Converts `item` into an ITEM_TRANSFER with the fields of `descriptor`. */
void message_descriptor_fill_item(const struct message_descriptor* descriptor, bool is_send, struct item* item);

#endif
