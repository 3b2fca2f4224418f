#include "runtime/scheduler/wait_reasons.h"

#include "runtime/scheduler/collective_barrier.h"

static struct wait_reason* wait_reasons; /* by world rank */

void wait_reasons_init(int rank_count)
{
  wait_reasons = g_new(struct wait_reason, rank_count);
  for (int world_rank = 0; world_rank < rank_count; world_rank++)
    wait_reasons[world_rank] = NO_WAIT_REASON;
}

void wait_reasons_destroy(void)
{
  g_clear_pointer(&wait_reasons, g_free);
}

void wait_reasons_set_reason(int world_rank, struct wait_reason reason)
{
  wait_reasons[world_rank] = reason;
}

/* Later causes take precedence. */
enum deadlock_cause { CAUSE_UNKNOWN, CAUSE_SYNCHRONIZATION, CAUSE_UNBUFFERED, CAUSE_MISMATCH };

static enum deadlock_cause get_cause(struct wait_reason reason, const struct collective_instance* barrier)
{
  if (barrier == nullptr)
    return reason.is_unbuffered_send ? CAUSE_UNBUFFERED : CAUSE_UNKNOWN;
  if (barrier->is_mismatched)
    return CAUSE_MISMATCH;
  return collective_barrier_is_optional(barrier) ? CAUSE_SYNCHRONIZATION : CAUSE_UNKNOWN;
}

void wait_reasons_report_deadlock(struct run_result* result)
{
  static const char* const descriptions[] = {
      [CAUSE_SYNCHRONIZATION] = "the program relies on buffering: MPI may keep a collective from returning until all "
                                "members have called it",
      [CAUSE_UNBUFFERED] = "the program relies on buffering: MPI may keep a standard send from completing until its "
                           "receive is posted",
      [CAUSE_MISMATCH] = "the members of a communicator call different collectives, or name different roots"};
  enum deadlock_cause main_cause = CAUSE_UNKNOWN;
  for (int world_rank = 0; wait_reasons != nullptr && world_rank < result->base.rank_count; world_rank++) {
    struct wait_reason reason = wait_reasons[world_rank];
    const struct collective_instance* barrier = collective_barrier_find_closed(reason.barrier_id);
    struct wait_dependency dependency = {world_rank, barrier != nullptr
                                                         ? collective_barrier_find_blocking_rank(barrier, world_rank)
                                                         : reason.peer_world_rank};
    if (dependency.awaited_rank >= 0)
      g_array_append_val(result->base.dependencies, dependency);
    main_cause = MAX(main_cause, get_cause(reason, barrier));
  }
  result->base.reason = descriptions[main_cause];
}
