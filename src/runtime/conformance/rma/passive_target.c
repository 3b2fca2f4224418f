#include "runtime/conformance/rma/passive_target.h"

#include "runtime/conformance/environment/errors.h"
#include "runtime/conformance/rma/epoch_rules.h"
#include "runtime/conformance/rma/locks.h"
#include "runtime/conformance/rma/pending_transfers.h"
#include "runtime/conformance/rma/polling.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/simgrid/activities.h"

static int check_lock(const struct window* window, int lock_type, int target_rank, int assertions)
{
  if (lock_type != MPI_LOCK_SHARED && lock_type != MPI_LOCK_EXCLUSIVE)
    return errors_describe_error(MPI_ERR_LOCKTYPE, "lock_type %d is neither MPI_LOCK_SHARED nor MPI_LOCK_EXCLUSIVE",
                                 lock_type);
  int error = epoch_rules_check_assertions(assertions, MPI_MODE_NOCHECK);
  if (error == MPI_SUCCESS)
    error = epoch_rules_check_rank(window, target_rank);
  if (error != MPI_SUCCESS || target_rank == MPI_PROC_NULL)
    return error;
  if (window->has_lock_all || window->access_group != nullptr)
    return epoch_rules_check_no_access_epoch(window);
  if (epoch_rules_is_target_locked(window, target_rank))
    return errors_describe_error(MPI_ERR_RMA_SYNC, "rank %d is already locked", target_rank);
  return MPI_SUCCESS;
}

static int lock_target(int lock_type, int target_rank, int assertions, MPI_Win handle)
{
  struct window* window = window_from_handle(handle);
  int error = check_lock(window, lock_type, target_rank, assertions);
  if (error != MPI_SUCCESS)
    return error;
  if (target_rank == MPI_PROC_NULL) {
    window->null_lock_count++;
    return MPI_SUCCESS;
  }
  polling_begin_call();
  activities_simulate_computation();
  locks_acquire_target(&window->group->members[target_rank].lock, lock_type);
  PMPI_Win_lock(lock_type, target_rank, assertions, window->transport);
  g_hash_table_add(window->locked_targets, GINT_TO_POINTER(target_rank));
  window->has_fence_epoch = false;
  polling_end_call();
  return MPI_SUCCESS;
}

static int unlock_target(int target_rank, MPI_Win handle)
{
  struct window* window = window_from_handle(handle);
  int error = epoch_rules_check_rank(window, target_rank);
  if (error != MPI_SUCCESS)
    return error;
  if (target_rank == MPI_PROC_NULL) {
    window->null_lock_count -= window->null_lock_count > 0;
    return MPI_SUCCESS;
  }
  if (!g_hash_table_remove(window->locked_targets, GINT_TO_POINTER(target_rank)))
    return errors_describe_error(MPI_ERR_RMA_SYNC, "rank %d is not locked by MPI_Win_lock", target_rank);
  polling_begin_call();
  PMPI_Win_unlock(target_rank, window->transport);
  pending_transfers_record_flush(window, target_rank);
  locks_release_target(&window->group->members[target_rank].lock);
  polling_end_call();
  return MPI_SUCCESS;
}

static int lock_all_targets(int assertions, MPI_Win handle)
{
  struct window* window = window_from_handle(handle);
  int error = epoch_rules_check_assertions(assertions, MPI_MODE_NOCHECK);
  if (error == MPI_SUCCESS)
    error = epoch_rules_check_no_access_epoch(window);
  if (error != MPI_SUCCESS)
    return error;
  polling_begin_call();
  activities_simulate_computation();
  for (int target_rank = 0; target_rank < window->group->size; target_rank++)
    locks_acquire_target(&window->group->members[target_rank].lock, MPI_LOCK_SHARED);
  PMPI_Win_lock_all(assertions, window->transport);
  window->has_lock_all = true;
  window->has_fence_epoch = false;
  polling_end_call();
  return MPI_SUCCESS;
}

static int unlock_all_targets(MPI_Win handle)
{
  struct window* window = window_from_handle(handle);
  if (!window->has_lock_all)
    return errors_describe_error(MPI_ERR_RMA_SYNC, "the window is not locked by MPI_Win_lock_all");
  polling_begin_call();
  PMPI_Win_unlock_all(window->transport);
  window->has_lock_all = false;
  pending_transfers_record_flush(window, EVERY_TARGET);
  for (int target_rank = 0; target_rank < window->group->size; target_rank++)
    locks_release_target(&window->group->members[target_rank].lock);
  polling_end_call();
  return MPI_SUCCESS;
}

static int check_flush(const struct window* window, const struct call* call)
{
  if (!call_has_parameter(call, P_DESTINATION)) {
    bool has_lock =
        window->has_lock_all || window->null_lock_count != 0 || g_hash_table_size(window->locked_targets) != 0;
    return has_lock ? MPI_SUCCESS : errors_describe_error(MPI_ERR_RMA_SYNC, "no passive target epoch is open");
  }
  int target_rank = call_get_int(call, P_DESTINATION);
  int error = epoch_rules_check_rank(window, target_rank);
  if (error != MPI_SUCCESS || target_rank == MPI_PROC_NULL || epoch_rules_is_target_locked(window, target_rank))
    return error;
  return errors_describe_error(MPI_ERR_RMA_SYNC, "rank %d is not locked", target_rank);
}

/* Serves the four flushes and MPI_Win_sync. */
static call_result handle_flush(const struct call* call)
{
  struct window* window = window_from_handle(call_get_pointer(call, P_WIN));
  int target_rank = call_get_int(call, P_DESTINATION);
  int error = check_flush(window, call);
  if (error != MPI_SUCCESS || target_rank == MPI_PROC_NULL)
    return error;
  polling_begin_call();
  switch (call->row->id) {
    case CALL_Win_flush:
      PMPI_Win_flush(target_rank, window->transport);
      pending_transfers_record_flush(window, target_rank);
      break;
    case CALL_Win_flush_all:
      PMPI_Win_flush_all(window->transport);
      pending_transfers_record_flush(window, EVERY_TARGET);
      break;
    case CALL_Win_flush_local:
      PMPI_Win_flush_local(target_rank, window->transport);
      pending_transfers_wait_for_requests(window, target_rank);
      break;
    case CALL_Win_flush_local_all:
      PMPI_Win_flush_local_all(window->transport);
      pending_transfers_wait_for_requests(window, EVERY_TARGET);
      break;
    default:
      break;
  }
  polling_end_call();
  return MPI_SUCCESS;
}

void passive_target_init(void)
{
  static const enum call_id flush_calls[] = {CALL_Win_flush, CALL_Win_flush_all, CALL_Win_flush_local,
                                             CALL_Win_flush_local_all, CALL_Win_sync};
  PIPELINE_IMPLEMENT(Win_lock, lock_target);
  PIPELINE_IMPLEMENT(Win_unlock, unlock_target);
  PIPELINE_IMPLEMENT(Win_lock_all, lock_all_targets);
  PIPELINE_IMPLEMENT(Win_unlock_all, unlock_all_targets);
  for (size_t i = 0; i < G_N_ELEMENTS(flush_calls); i++)
    pipeline_set_handler(STAGE_CONFORMANCE, flush_calls[i], handle_flush);
}
