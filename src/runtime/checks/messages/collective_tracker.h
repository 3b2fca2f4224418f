/* Matches the collective calls of the members of a communicator.
 *
 * The calls with one key form a sequence, and the n-th call of each member in a sequence belongs to its n-th instance.
 * An instance is complete when all members have arrived; the tracker then removes it and passes it to the caller. Since
 * each member arrives in order, only the oldest instance of a sequence can become complete. A sequence exists only
 * while it has incomplete instances. */
#ifndef SMPI_LEAKS_MESSAGES_COLLECTIVE_TRACKER_H
#define SMPI_LEAKS_MESSAGES_COLLECTIVE_TRACKER_H

#include "runtime/checks/messages/comm_key.h"
#include "runtime/state/pool/object_pool.h"

/* A rank's position in a sequence. */
struct collective_membership {
  struct comm_key key; /* equal on all members; its size is 0 if the rank is not a member */
  const struct member_list* members;
  int comm_rank; /* an index of `members`, which has both groups of an intercommunicator */
};

/* One member's call. */
struct collective_arrival {
  uint64_t serial;
  double time;
  stack_id stack;
  int world_rank;
  int call_id;            /* enum call_id */
  int root;               /* a rank in the communicator, or NO_ROOT */
  struct request* waiter; /* for the scheduler */
};

struct collective_instance {
  GList link;                                 /* in collective_sequence.instances */
  uint64_t id;                                /* unique within the tracker, and never 0 */
  const struct collective_sequence* sequence; /* nullptr once the instance is complete */
  int call_id;                                /* of the first arrival, like `root` */
  int root;
  bool is_mismatched; /* an arrival has another call or root */
  int missing_count;
  int member_count;
  struct collective_arrival* arrivals[]; /* by comm_rank; nullptr for a member that has not arrived */
};

struct collective_sequence {
  struct comm_key key; /* first, as comm_key_create_set requires */
  GQueue instances;    /* oldest first */
  struct collective_member {
    int world_rank;
    GList* latest; /* the newest incomplete instance at which it has arrived, or nullptr */
  } members[];
};

struct collective_tracker {
  GHashTable* sequences; /* a set of struct collective_sequence */
  struct object_pool arrival_pool;
  uint64_t last_instance_id;
};

void collective_tracker_init(struct collective_tracker* tracker);
void collective_tracker_destroy(struct collective_tracker* tracker);

/* Adds a copy of `arrival` to the member's next instance, and returns that. If its missing_count is 0, the caller owns
 * it, and frees it with collective_tracker_free_instance. */
struct collective_instance* collective_tracker_add_arrival(struct collective_tracker* tracker,
                                                           struct collective_membership membership,
                                                           struct collective_arrival arrival);

void collective_tracker_free_instance(struct collective_tracker* tracker, struct collective_instance* instance);

#endif
