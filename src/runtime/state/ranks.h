/* The ranks of the simulation, and which of them is running.
 *
 * The array of ranks is allocated at the first call of any rank, when SMPI has deployed them, and never moves. A custom
 * simulator may start further instances, whose ranks are appended. The running rank is requested from SimGrid only when
 * SimGrid's execution context differs from that of the previous call. Each check has its own array of per-rank state,
 * indexed by world rank. */
#ifndef SMPI_LEAKS_STATE_RANKS_H
#define SMPI_LEAKS_STATE_RANKS_H

#include "common/branch_hints.h"
#include "runtime/simgrid/actors.h"
#include "runtime/stacktrace/stacks.h"

struct active_call {
  const struct call_context* context; /* on the rank's stack; nullptr if no call is in progress */
  const uintptr_t* frame;
  uintptr_t return_address;
};

struct rank {
  /* Its index in `ranks.all`. With several instances, its rank in MPI_COMM_WORLD is this minus `first_world_rank`. */
  int world_rank;
  int first_world_rank; /* the `world_rank` of rank 0 of its MPI_COMM_WORLD */
  int world_size;
  int disable_depth;          /* the nesting depth of smpi_leaks_disable */
  struct active_call current; /* its innermost call; stale if an exception or a longjmp has unwound that call */
  GHashTable* calls_by_frame; /* the call contexts that were current when another call began, or nullptr */
  struct address_space_view view;
  bool initialized;
  bool finalizing;
  bool finalized;
  bool has_orphan_requests; /* see conformance/requests/orphans.h */
};

struct ranks {
  bool are_tracked;  /* true until the simulation ends */
  bool are_deployed; /* true once `on_deployed` has returned */
  struct rank* all;  /* by world rank; nullptr until SMPI has deployed the ranks */
  int count;
  int capacity;               /* the maximum of `count`, and the length of every per-rank array */
  GArray* instances;          /* struct instance; empty except in a custom simulator */
  const void* cached_context; /* SimGrid's execution context at the latest call */
  struct rank* cached_rank;   /* the rank of `cached_context` */
  void (*on_deployed)(void);
  GHashTable* instance_counts; /* by interned name: the number of instances that have had it */
};

extern struct ranks ranks;

/* Selects ranks for the final checks. */
typedef bool rank_predicate(int world_rank);

/* `on_deployed` is called once, when `ranks.capacity` is known. */
void ranks_init(void (*on_deployed)(void));
void ranks_destroy(void);

/* Allocates the ranks if no call has done so yet. From then on, no rank is current. */
void ranks_stop_tracking(void);

/* Adds the ranks of the caller's instance, after an MPI_Init by an actor that is not a known rank. */
void ranks_register_instance(void);

/* The slow paths of ranks_get_current and ranks_get_running, which query SimGrid. */
struct rank* ranks_query_current(void);
struct rank* ranks_query_running(void);

static inline void ranks_cache_current(struct rank* rank)
{
  ranks.cached_context = actors_current_context;
  ranks.cached_rank = rank;
}

/* Returns the rank of the latest call, or nullptr if the execution context has changed since. */
static inline struct rank* ranks_get_cached_current(void)
{
  return LIKELY(actors_current_context == ranks.cached_context) && LIKELY(ranks.are_tracked) ? ranks.cached_rank
                                                                                             : nullptr;
}

/* Returns nullptr outside a rank, in threads that the program creates, and after ranks_stop_tracking. */
static inline struct rank* ranks_get_current(void)
{
  struct rank* rank = ranks_get_cached_current();
  return LIKELY(rank != nullptr) ? rank : ranks_query_current();
}

/* For the code of a call that a rank has begun. After MPI_Abort has stopped the tracking, the other ranks continue
 * their calls until SimGrid kills them. */
static inline struct rank* ranks_get_running(void)
{
  struct rank* rank = ranks_get_cached_current();
  return LIKELY(rank != nullptr) ? rank : ranks_query_running();
}

#endif
