/* The fields by which MPI matches a receive with a message. */
#ifndef SMPI_LEAKS_ENVELOPE_H
#define SMPI_LEAKS_ENVELOPE_H

#include "report/model/item.h"

#include <glib.h>

/* In the envelope of a receive, `source_comm_rank` may be ANY_PEER and `tag` may be ANY_TAG. */
struct envelope {
  int context;
  int source_comm_rank;
  int destination_world_rank;
  int tag;
};

typedef bool envelope_predicate(struct envelope receive, struct envelope sent);

/* Returns whether a receive for `receive` accepts a message with the envelope `sent`. */
bool envelope_is_match(struct envelope receive, struct envelope sent);

/* Returns whether `receive` would accept `sent` except for either its tag or its communicator. */
bool envelope_is_near_miss(struct envelope receive, struct envelope sent);

bool envelope_has_matching_tag(struct envelope receive, struct envelope sent);

static inline bool envelope_has_wildcard(struct envelope receive)
{
  return receive.source_comm_rank == ANY_PEER || receive.tag == ANY_TAG;
}

/* Returns a hash set of objects whose first member is their envelope. It does not free them. */
GHashTable* envelope_create_set(void);

#endif
