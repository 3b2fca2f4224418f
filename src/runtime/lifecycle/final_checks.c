#include "runtime/lifecycle/final_checks.h"

#include "report/suppressions/suppression.h"
#include "runtime/checks/access/shadow_memory.h"
#include "runtime/checks/handles/handle_counts.h"
#include "runtime/checks/handles/handle_leaks.h"
#include "runtime/checks/heap/heap_check.h"
#include "runtime/checks/heap/heap_reachability.h"
#include "runtime/checks/operations/operations.h"
#include "runtime/conformance/environment/unsupported_calls.h"
#include "runtime/lifecycle/rank_positions.h"
#include "runtime/scheduler/comm_frees.h"
#include "runtime/scheduler/scheduler.h"
#include "runtime/scheduler/wait_reasons.h"
#include "runtime/simgrid/sim.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/state/global_lock.h"
#include "runtime/state/heap_blocks.h"
#include "runtime/state/shared_statics.h"
#include "runtime/symbols/binary.h"

struct rank_outcome {
  bool has_left_main; /* or it has terminated the process */
  bool has_finished;  /* it had the opportunity to release its handles */
};

static struct {
  struct termination_info info;
  const struct call_context* terminating_call;
  struct rank_outcome* outcomes; /* by world rank */
  bool can_check_heap;
  struct run_result stall;
} final_checks;

static bool has_left_main(int world_rank)
{
  return final_checks.outcomes[world_rank].has_left_main;
}

static bool has_finished(int world_rank)
{
  return final_checks.outcomes[world_rank].has_finished;
}

static bool is_heap_checkable(int world_rank)
{
  return final_checks.can_check_heap && has_left_main(world_rank) && has_finished(world_rank);
}

static bool is_message_lost(int sender, int destination, uint64_t serial)
{
  const struct call_context* call = final_checks.terminating_call;
  bool aborted_simgrid = final_checks.info.reason == TERMINATION_ABORT && sender == final_checks.info.world_rank &&
                         call != nullptr && serial > call->serial && has_left_main(destination);
  return aborted_simgrid || (has_finished(sender) && has_finished(destination));
}

/* Returns an array that is indexed by world rank. */
static struct rank_outcome* classify_ranks(const struct termination_info* info)
{
  /* A signal may have interrupted SimGrid while it was changing its list of actors. */
  bool can_query_actors = info->reason != TERMINATION_INTERRUPT && info->reason != TERMINATION_CRASH;
  struct rank_outcome* outcomes = g_new0(struct rank_outcome, ranks.count);
  g_autofree bool* is_instance_running = g_new0(bool, ranks.count); /* by its first world rank */
  for (int i = 0; i < ranks.count; i++) {
    outcomes[i].has_left_main = info->reason == TERMINATION_SIMULATION_END ||
                                (can_query_actors && actors_has_ended(i)) ||
                                (info->reason == TERMINATION_PROCESS_EXIT && i == info->world_rank);
    if (!ranks.all[i].finalized || (can_query_actors && !outcomes[i].has_left_main))
      is_instance_running[ranks.all[i].first_world_rank] = true;
  }
  bool is_normal = termination_is_normal(info);
  for (int i = 0; i < ranks.count; i++) {
    const struct rank* rank = &ranks.all[i];
    /* A custom simulator may kill an instance, or stop before the instance ends. */
    outcomes[i].has_finished = sim_settings.is_custom_simulator
                                   ? !is_instance_running[rank->first_world_rank] || (is_normal && rank->finalized)
                                   : is_normal && (outcomes[i].has_left_main || rank->finalized);
  }
  return outcomes;
}

static void record_outcomes(struct run_result* result)
{
  for (int world_rank = 0; world_rank < ranks.count; world_rank++) {
    result->base.is_mpi_initialized |= ranks.all[world_rank].initialized;
    if (has_left_main(world_rank) && !ranks.all[world_rank].finalized)
      per_rank_counts_get_or_insert(result->unfinalized_ranks, world_rank);
    else if (termination_is_normal(&final_checks.info) && !has_finished(world_rank))
      per_rank_counts_get_or_insert(result->unfinished_ranks, world_rank);
  }
}

static enum termination_kind get_termination_kind(const struct run_result* result)
{
  switch (final_checks.info.reason) {
    case TERMINATION_SIMULATION_END:
      return result->unfinalized_ranks->len == 0 && result->base.is_mpi_initialized ? END_FINALIZED : END_NO_FINALIZE;
    case TERMINATION_PROCESS_EXIT:
      return ranks.all[final_checks.info.world_rank].finalized ? END_FINALIZED : END_NO_FINALIZE;
    case TERMINATION_DEADLOCK:
      return END_DEADLOCK;
    case TERMINATION_CRASH:
      return END_CRASH;
    case TERMINATION_INTERRUPT:
      return END_INTERRUPTED;
    default:
      return END_ABORT;
  }
}

static void record_termination(struct run_result* result)
{
  result->base.end = get_termination_kind(result);
  result->base.cause = final_checks.info.cause;
  result->base.error_class = final_checks.info.error_class;
  result->base.reason = final_checks.info.explanation;
  if (final_checks.info.unsupported_call != nullptr)
    unsupported_calls_list_imports(final_checks.info.unsupported_call, result->base.unsupported_calls);
  final_checks.terminating_call = rank_positions_report(&final_checks.info, has_left_main, result);
}

void final_checks_record_late_failure(const struct termination_info* info, struct run_result* result)
{
  final_checks.info = *info;
  for (int world_rank = 0; world_rank < ranks.count; world_rank++)
    final_checks.outcomes[world_rank].has_left_main = true;
  record_termination(result);
}

void final_checks_scan_current_rank(void)
{
  if (global_lock_is_held || this_run.is_unchecked)
    return;
  global_lock_acquire();
  const struct rank* rank = ranks_get_current();
  if (rank != nullptr) {
    handle_leaks_scan_rank(rank->world_rank);
    heap_reachability_scan_rank(rank->world_rank);
  }
  global_lock_release();
}

void final_checks_save_stall([[maybe_unused]] void* unused_context)
{
  run_result_init(&final_checks.stall);
  final_checks.stall.base.rank_count = ranks.count;
  final_checks.stall.time = sim_get_clock();
  rank_positions_report(&(struct termination_info){TERMINATION_DEADLOCK, .world_rank = NO_RANK}, actors_has_ended,
                        &final_checks.stall);
  wait_reasons_report_deadlock(&final_checks.stall);
}

static void restore_stall(struct run_result* result)
{
  result->time = final_checks.stall.time;
  result->base.positions = final_checks.stall.base.positions;
  result->base.dependencies = final_checks.stall.base.dependencies;
  result->base.reason = final_checks.stall.base.reason;
}

void final_checks_check_mpi(const struct termination_info* info, struct run_result* result)
{
  final_checks.info = *info;
  if (final_checks.info.reason == TERMINATION_PROCESS_EXIT && final_checks.info.world_rank == NO_RANK)
    final_checks.info.reason = sim_settings.is_custom_simulator ? TERMINATION_SIMULATION_END : TERMINATION_ABORT;
  ranks_stop_tracking();
  result->base.rank_count = ranks.count;
  result->base.is_watched = shadow_memory_is_enabled();
  result->time = sim_get_clock();
  final_checks.outcomes = classify_ranks(&final_checks.info);
  record_outcomes(result);
  record_termination(result);
  scheduler_report(result);
  if (result->base.end == END_DEADLOCK && comm_frees_has_deadlock())
    restore_stall(result);
  result->unchecked_counts[KIND_MESSAGE] = operations_report(has_finished, is_message_lost);
  handle_leaks_report(result, has_finished);
  handle_counts_report(result);
  if (this_run.options.heap == HEAP_SCOPE_NONE)
    heap_blocks_remove_all();
}

void final_checks_check_heap(struct run_result* result, bool destructors_ran)
{
  final_checks.can_check_heap = destructors_ran && termination_is_normal(&final_checks.info);
  heap_check_report(result, is_heap_checkable);
  traces_symbolize_pending();
  suppression_set_run_findings(result, finding_set_to_list(g_steal_pointer(&this_run.findings)), this_run.rules);
  result->base.rules_path = this_run.options.suppressions;
  guint previous_remark_count = result->base.remarks->len;
  binary_append_warnings(result->base.remarks);
  result->base.has_unreadable_object = result->base.remarks->len != previous_remark_count;
  shared_statics_append_remarks(result->base.remarks);
}
