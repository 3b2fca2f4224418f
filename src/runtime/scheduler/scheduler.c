#include "runtime/scheduler/scheduler.h"

#include "common/errors.h"
#include "runtime/scheduler/choices.h"
#include "runtime/scheduler/clock_polling.h"
#include "runtime/scheduler/collective_barrier.h"
#include "runtime/scheduler/collective_membership.h"
#include "runtime/scheduler/comm_frees.h"
#include "runtime/scheduler/completions.h"
#include "runtime/scheduler/delays.h"
#include "runtime/scheduler/finalize_barrier.h"
#include "runtime/scheduler/inboxes.h"
#include "runtime/scheduler/posting.h"
#include "runtime/scheduler/probes.h"
#include "runtime/scheduler/scheduled_requests.h"
#include "runtime/scheduler/time_calls.h"
#include "runtime/scheduler/virtual_clock.h"
#include "runtime/simgrid/sim_control.h"
#include "runtime/simgrid/sim_settings.h"

/* The handlers for the schedules above 0. */
static call_handler* const class_handlers[CLASS_COUNT] = {
    [CLASS_INIT] = call_forward_from_scheduler,
    [CLASS_FINALIZE] = finalize_barrier_handle_finalize,
    [CLASS_TRANSFER] = posting_handle_transfer,
    [CLASS_PERSISTENT] = posting_handle_persistent,
    [CLASS_EXCHANGE] = posting_handle_exchange,
    [CLASS_NONBLOCKING_EXCHANGE] = posting_handle_nonblocking_exchange,
    [CLASS_PROBE] = probes_handle_probe,
    [CLASS_START] = posting_handle_start,
    [CLASS_COMPLETE_ALL] = completions_handle_all,
    [CLASS_COMPLETE_SOME] = completions_handle_some,
    [CLASS_GET_STATUS] = completions_handle_get_status,
    [CLASS_CANCEL] = completions_handle_cancel,
    [CLASS_REQUEST_FREE] = call_forward_from_scheduler,
    [CLASS_WINDOW_SYNC] = call_forward_from_scheduler,
    [CLASS_COLLECTIVE] = posting_handle_collective,
    [CLASS_GROUP_COLLECTIVE] = posting_handle_collective,
    [CLASS_OBJECT_COLLECTIVE] = posting_handle_collective,
    [CLASS_COMM_FREE] = comm_frees_handle_free,
};

static bool is_default_schedule(void)
{
  return this_run.options.schedule == 0;
}

static bool needs_virtual_clock(void)
{
  return !is_default_schedule() || this_run.options.virtual_clock;
}

/* Returns nullptr if the schedule does not affect the call. */
static call_handler* select_handler(const struct call_row* row)
{
  enum call_class call_class = row->attributes.call_class;
  return is_default_schedule() ? nullptr : class_handlers[call_class];
}

/* The delay follows the call instead of preceding the next one, so the checks never record a send that SMPI has not yet
 * received. */
static call_result run_with_delay(call_handler* handler, const struct call* call)
{
  const struct rank* rank = call->context.rank;
  enum call_class call_class = call->row->attributes.call_class;
  if (call_class != CLASS_FINALIZE && (!rank->initialized || rank->finalized))
    return call_forward_from_scheduler(call);
  call_result result = handler(call);
  wait_reasons_set_reason(rank->world_rank, NO_WAIT_REASON);
  if (comm_frees_has_deadlock())
    sim_control_block_rank(&(struct rank_waiter){}, NO_TIMEOUT);
  /* The checks must learn of a cancellation before other ranks do. */
  if (call_class != CLASS_FINALIZE && call_class != CLASS_CANCEL)
    delays_apply_after_call(rank->world_rank,
                            call_has_parameter(call, P_NEW_REQUEST) || call_row_has_flag(call->row, FLAG_LOCAL));
  return result;
}

static call_result schedule_call(const struct call* call)
{
  call_handler* handler = select_handler(call->row);
  if (handler == nullptr)
    handler = call_forward_from_scheduler;
  call_result result = is_default_schedule() ? handler(call) : run_with_delay(handler, call);
  if (virtual_clock_is_enabled())
    virtual_clock_record_call(call_get_world_rank(call), call->row);
  return result;
}

static void install_handler(const struct call_row* row)
{
  bool is_intercepted =
      select_handler(row) != nullptr || (virtual_clock_is_enabled() && virtual_clock_observes_call(row));
  pipeline_set_handler(STAGE_SCHEDULER, row->id, is_intercepted ? schedule_call : nullptr);
}

void scheduler_configure(void)
{
  if (needs_virtual_clock()) {
    sim_control_disable_computation_timing();
    sim_settings.simulates_computation = false;
  }
  if (is_default_schedule())
    return;
  if (sim_settings.is_custom_simulator)
    fatal_error("option smpi/leaks/schedule: a simulator of your own runs on schedule 0 only");
  choices_init(this_run.options.schedule);
  sim_control_configure_messaging(choices_should_buffer_large_sends());
  sim_settings.has_eager_sends = false;
  this_run.options.virtual_clock = false; /* the schedule implies it, so a replay command can omit it */
}

void scheduler_add_hooks(GArray* hooks)
{
  time_calls_add_hooks(hooks);
}

void scheduler_init(int rank_count)
{
  if (needs_virtual_clock())
    virtual_clock_init(rank_count);
  else
    clock_polling_init(rank_count);
  if (!is_default_schedule()) {
    collective_membership_init();
    collective_barrier_init();
    delays_init(rank_count);
    wait_reasons_init(rank_count);
    inboxes_init(rank_count);
    scheduled_requests_init();
    comm_frees_init(rank_count);
    finalize_barrier_init(rank_count);
  }
  for (enum call_id id = 0; id < CALL_COUNT; id++)
    install_handler(&call_rows[id]);
}

void scheduler_destroy(void)
{
  pipeline_remove_handlers(STAGE_SCHEDULER);
  if (!is_default_schedule()) {
    finalize_barrier_destroy();
    comm_frees_destroy();
    inboxes_destroy();
    wait_reasons_destroy();
    delays_destroy();
    collective_barrier_destroy();
    collective_membership_destroy();
    choices_destroy();
  }
  virtual_clock_destroy();
  clock_polling_destroy();
}

void scheduler_report(struct run_result* result)
{
  if (result->base.end == END_DEADLOCK)
    wait_reasons_report_deadlock(result);
}
