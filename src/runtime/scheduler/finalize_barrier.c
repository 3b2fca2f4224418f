#include "runtime/scheduler/finalize_barrier.h"

#include "runtime/scheduler/delays.h"
#include "runtime/simgrid/sim_control.h"

struct rank_state {
  bool has_finalized;
  struct rank_waiter waiter;
};

static struct finalize_barrier {
  struct rank_state* ranks; /* by world rank */
  int first_missing_rank;   /* all ranks below it have finalized or terminated */
} finalize_barrier;

/* Returns whether all ranks have finalized or terminated. The first call that detects this wakes the waiting ranks. */
static bool try_release_ranks(void)
{
  int* first_missing_rank = &finalize_barrier.first_missing_rank;
  if (*first_missing_rank == ranks.count)
    return true;
  while (*first_missing_rank < ranks.count &&
         (finalize_barrier.ranks[*first_missing_rank].has_finalized || actors_has_ended(*first_missing_rank)))
    ++*first_missing_rank;
  if (*first_missing_rank < ranks.count)
    return false;
  for (int world_rank = 0; world_rank < ranks.count; world_rank++)
    sim_control_wake_rank(&finalize_barrier.ranks[world_rank].waiter);
  return true;
}

void finalize_barrier_init(int rank_count)
{
  finalize_barrier.ranks = g_new0(struct rank_state, rank_count);
}

void finalize_barrier_destroy(void)
{
  g_free(finalize_barrier.ranks);
  finalize_barrier = (struct finalize_barrier){};
}

/* A rank that terminates without MPI_Finalize cannot wake the others, so they retry while any rank is active. After
 * that they block indefinitely, since further retries would hide a deadlock. */
static void wait_for_other_ranks(struct rank_waiter* waiter)
{
  double interval = 0;
  for (uint64_t activity_count = 0; !try_release_ranks();) {
    interval = MAX(2 * interval, delays_get_max_inactivity());
    bool has_activity = activity_count != delays_get_activity_count();
    activity_count = delays_get_activity_count();
    sim_control_block_rank(waiter, has_activity ? interval : NO_TIMEOUT);
  }
}

call_result finalize_barrier_handle_finalize(const struct call* call)
{
  call_result result = call_forward_from_scheduler(call);
  if (result != MPI_SUCCESS)
    return result;
  finalize_barrier.ranks[call_get_world_rank(call)].has_finalized = true;
  /* While it waits, the rank counts as finalized and outside any call: a deadlock of the others does not list it, and
   * its leaks are checked if another rank exits the process. */
  struct rank* rank = call->context.rank;
  struct active_call current = rank->current;
  rank->current.context = nullptr;
  rank->finalized = true;
  wait_for_other_ranks(&finalize_barrier.ranks[call_get_world_rank(call)].waiter);
  rank->current = current;
  return result;
}
