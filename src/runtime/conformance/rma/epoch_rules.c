#include "runtime/conformance/rma/epoch_rules.h"

#include "runtime/conformance/environment/errors.h"

bool epoch_rules_is_target_locked(const struct window* window, int target_rank)
{
  return window->has_lock_all || g_hash_table_contains(window->locked_targets, GINT_TO_POINTER(target_rank));
}

/* Returns the name of a call whose access epoch is open, or nullptr. */
static const char* find_access_epoch(const struct window* window)
{
  if (window->has_lock_all)
    return "MPI_Win_lock_all";
  if (window->access_group != nullptr)
    return "MPI_Win_start";
  return g_hash_table_size(window->locked_targets) != 0 ? "MPI_Win_lock" : nullptr;
}

int epoch_rules_check_rank(const struct window* window, int target_rank)
{
  if ((target_rank >= 0 && target_rank < window->group->size) || target_rank == MPI_PROC_NULL)
    return MPI_SUCCESS;
  return errors_describe_error(MPI_ERR_RANK, "rank %d is not in the window's group of size %d", target_rank,
                               window->group->size);
}

int epoch_rules_check_assertions(int assertions, int allowed_assertions)
{
  if ((assertions & ~allowed_assertions) == 0)
    return MPI_SUCCESS;
  return errors_describe_error(MPI_ERR_ASSERT, "assert contains the bits %#x, which this call does not accept",
                               (unsigned)(assertions & ~allowed_assertions));
}

int epoch_rules_check_no_access_epoch(const struct window* window)
{
  const char* opening_call = find_access_epoch(window);
  return opening_call == nullptr
             ? MPI_SUCCESS
             : errors_describe_error(MPI_ERR_RMA_SYNC, "the access epoch of %s is still open", opening_call);
}

int epoch_rules_check_no_exposure_epoch(const struct window* window)
{
  return window->exposure_group == nullptr
             ? MPI_SUCCESS
             : errors_describe_error(MPI_ERR_RMA_SYNC, "the exposure epoch of MPI_Win_post is still open");
}

int epoch_rules_check_access(const struct window* window, int target_rank)
{
  if (window->has_fence_epoch || epoch_rules_is_target_locked(window, target_rank))
    return MPI_SUCCESS;
  if (window->access_group == nullptr)
    return errors_describe_error(MPI_ERR_RMA_SYNC, "no access epoch is open for target_rank %d", target_rank);
  int world_rank = window->communicator->local_members->world_ranks[target_rank];
  if (member_list_find_rank(window->access_group, world_rank) == MPI_UNDEFINED)
    return errors_describe_error(MPI_ERR_RMA_SYNC, "target_rank %d is not in the group of MPI_Win_start", target_rank);
  return MPI_SUCCESS;
}
