/* The state that the members of a communicator share for one collective call.
 *
 * Each member numbers the calls that need such state. Since all members make them in the same order, the communicator
 * and that number identify the state. It can be found until the last member has joined it, and lives until the last
 * reference is released. */
#ifndef SMPI_LEAKS_OBJECTS_SHARED_COLLECTIVE_H
#define SMPI_LEAKS_OBJECTS_SHARED_COLLECTIVE_H

#include "runtime/objects/communicator.h"

#include <glib.h>

/* What the root arguments reveal about a collective on an intercommunicator. The indices are those of
 * shared_collective_get_group_index. */
struct root_evidence {
  bool has_root[2];
  bool has_ambiguous_member[2]; /* its argument is 0, which is a rank as well as SMPI's MPI_ROOT */
};

struct shared_collective {
  uint64_t key; /* the context and the number; first, so that the state is its own hash key */
  int reference_count;
  int member_count;  /* in both groups */
  int missing_count; /* of the members that have not joined */
  GSList* waiters;   /* the requests that await the last member, newest first */
  struct root_evidence root_evidence;
  bool is_deferred;      /* a member has returned without knowing whether it is the root */
  bool has_folded_input; /* a member has not stored its input, which is in folded memory */
  int64_t element_size;  /* in which all members count their blocks; 0 until the first has set it */
  int combined_count[2]; /* for each group: how many of its `blocks` already hold a prefix reduction */
  GBytes* blocks[];      /* packed data, by rank in the transport; may be nullptr */
};

void shared_collectives_destroy(void);

/* Returns a new reference to the state of the calling rank's next collective on `communicator`. */
struct shared_collective* shared_collective_join(struct communicator* communicator);

/* Returns the state that shared_collective_join would, or nullptr if no member has joined it. */
const struct shared_collective* shared_collective_find_next(const struct communicator* communicator);

struct shared_collective* shared_collective_ref(struct shared_collective* shared);

/* `shared` may be nullptr. */
void shared_collective_unref(struct shared_collective* shared);

/* Returns 0 for the group that begins at rank 0 of the transport, and 1 for the other. */
static inline int shared_collective_get_group_index(int transport_offset)
{
  return transport_offset != 0;
}

#endif
