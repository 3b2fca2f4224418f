/* A key that identifies a communicator on all its members, each of which has its own object for it. */
#ifndef SMPI_LEAKS_MESSAGES_COMM_KEY_H
#define SMPI_LEAKS_MESSAGES_COMM_KEY_H

#include "runtime/objects/communicator.h"
#include "runtime/stacktrace/stacks.h"

#include <glib.h>

enum { NO_ROOT = -1 };

struct comm_key {
  int context;
  int size;      /* of both groups */
  stack_id call; /* `call` and `root` optionally restrict the key to one collective with one root */
  int root;
};

static inline struct comm_key comm_key_create(const struct communicator* communicator)
{
  return (struct comm_key){communicator->context, communicator->all_members->size, 0, NO_ROOT};
}

/* Returns a hash set of heap blocks whose first member is their key. It frees the blocks that are removed. */
GHashTable* comm_key_create_set(void);

#endif
