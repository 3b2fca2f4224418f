#include "runtime/intercept/init_finalize.h"

#include "common/errors.h"
#include "common/mpi/constants.h"
#include "runtime/checks/handles/handle_leaks.h"
#include "runtime/checks/heap/heap_reachability.h"
#include "runtime/checks/operations/operations.h"
#include "runtime/checks/rma/windows.h"
#include "runtime/intercept/attached_buffers.h"
#include "runtime/intercept/observers.h"
#include "runtime/simgrid/computation_timer.h"

static struct {
  void (*abort_callback)(void);
  function originals[5]; /* of the hooks */
} init_finalize;

void init_finalize_set_abort_callback(void (*callback)(void))
{
  init_finalize.abort_callback = callback;
}

static void begin_init(struct call* call)
{
  call->context.rank->initialized = true;
}

/* SMPI aborts on a send to a rank that has terminated. The checks delay the calls of the other ranks by some
 * microseconds, so this rank is delayed too: it must not terminate before a send that would precede that without them.
 */
static void begin_finalize(struct call* call)
{
  constexpr int64_t GRACE_NANOSECONDS = 500'000;
  computation_timer_add_time(GRACE_NANOSECONDS);
  call->context.rank->finalizing = true;
  operations_complete_freed_sends(&call->context);
}

static void end_finalize(struct call* call)
{
  struct rank* rank = call->context.rank;
  rank->finalizing = false;
  rank->finalized |= call->result == MPI_SUCCESS;
  if (!rank->finalized)
    return;
  attached_buffers_release_buffer(&call->context);
  windows_report_open_epochs(&call->context);
  if (this_run.is_unchecked)
    return;
  handle_leaks_scan_rank(rank->world_rank);
  heap_reachability_save_program_variables(rank->world_rank);
}

/* The report precedes the abort, since SMPI then unwinds the ranks, and their destructors would free handles. */
static void begin_abort([[maybe_unused]] struct call* call)
{
  init_finalize.abort_callback();
}

const struct observer observer_init = {begin_init, nullptr};
const struct observer observer_finalize = {begin_finalize, end_finalize};
const struct observer observer_abort = {begin_abort, nullptr};

/* Replaces SMPI's variable MPI_COMM_WORLD, so that the handle has one value with either mpi.h. */
static void* comm_world_variable = smpi_leaks_MPI_COMM_WORLD;

static uintptr_t get_comm_self(void)
{
  return (uintptr_t)smpi_leaks_MPI_COMM_SELF;
}

static uintptr_t get_info_env(void)
{
  return (uintptr_t)smpi_leaks_MPI_INFO_ENV;
}

void init_finalize_add_hooks(GArray* hooks)
{
  const struct hook new_hooks[] = {
      {"MPI_COMM_WORLD",
       &init_finalize.originals[4],
       {[OBJECT_APPLICATION] = (function)(uintptr_t)&comm_world_variable}},
      {"smpi_process_comm_self", &init_finalize.originals[0], {[OBJECT_APPLICATION] = (function)get_comm_self}},
      {"smpi_process_info_env", &init_finalize.originals[1], {[OBJECT_APPLICATION] = (function)get_info_env}},
      {"smpi_replay_init", &init_finalize.originals[2], {[OBJECT_APPLICATION] = reject_replayed_trace}},
      {"smpi_replay_run", &init_finalize.originals[3], {[OBJECT_APPLICATION] = reject_replayed_trace}},
  };
  g_array_append_vals(hooks, new_hooks, G_N_ELEMENTS(new_hooks));
}
