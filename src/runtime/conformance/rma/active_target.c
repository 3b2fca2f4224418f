#include "runtime/conformance/rma/active_target.h"

#include "runtime/conformance/environment/errors.h"
#include "runtime/conformance/rma/epoch_rules.h"
#include "runtime/conformance/rma/pending_transfers.h"
#include "runtime/conformance/rma/polling.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/simgrid/window_transport.h"

static int run_fence(int assertions, MPI_Win handle)
{
  struct window* window = window_from_handle(handle);
  int error = epoch_rules_check_assertions(assertions,
                                           MPI_MODE_NOSTORE | MPI_MODE_NOPUT | MPI_MODE_NOPRECEDE | MPI_MODE_NOSUCCEED);
  if (error != MPI_SUCCESS)
    return error;
  window_transport_run_fence(window->transport, assertions);
  window->has_fence_epoch = (assertions & MPI_MODE_NOSUCCEED) == 0;
  if ((assertions & MPI_MODE_NOPRECEDE) == 0) {
    window->accumulate_count = 0;
    pending_transfers_record_flush(window, EVERY_TARGET);
  }
  return MPI_SUCCESS;
}

/* Returns MPI_UNDEFINED if the member `index` of `members` does not belong to `window`. */
static int find_comm_rank(const struct window* window, const struct member_list* members, int index)
{
  return member_list_find_rank(window->communicator->local_members, members->world_ranks[index]);
}

static int check_group(const struct window* window, const struct member_list* members)
{
  for (int i = 0; i < members->size; i++) {
    if (find_comm_rank(window, members, i) == MPI_UNDEFINED)
      return errors_describe_error(MPI_ERR_GROUP, "rank %d of group is not a member of the window", i);
  }
  return MPI_SUCCESS;
}

static MPI_Group get_transport_group(struct member_list* members)
{
  return members->size == 0 ? MPI_GROUP_EMPTY : member_list_get_transport_group(members);
}

static int start_access_epoch(MPI_Group group, int assertions, MPI_Win handle)
{
  struct window* window = window_from_handle(handle);
  struct member_list* targets = group_from_handle(group)->members;
  int error = epoch_rules_check_assertions(assertions, MPI_MODE_NOCHECK);
  if (error == MPI_SUCCESS)
    error = epoch_rules_check_no_access_epoch(window);
  if (error == MPI_SUCCESS)
    error = check_group(window, targets);
  if (error != MPI_SUCCESS)
    return error;
  window->access_group = member_list_ref(targets);
  window->has_fence_epoch = false;
  return PMPI_Win_start(get_transport_group(targets), assertions, window->transport);
}

static int complete_access_epoch(MPI_Win handle)
{
  struct window* window = window_from_handle(handle);
  if (window->access_group == nullptr)
    return errors_describe_error(MPI_ERR_RMA_SYNC, "no access epoch of MPI_Win_start is open");
  window_transport_complete_access(window->transport);
  pending_transfers_record_flush(window, EVERY_TARGET);
  for (int i = 0; i < window->access_group->size; i++)
    window->group->members[find_comm_rank(window, window->access_group, i)].missing_completion_count--;
  g_clear_pointer(&window->access_group, member_list_unref);
  return MPI_SUCCESS;
}

static int post_exposure_epoch(MPI_Group group, int assertions, MPI_Win handle)
{
  struct window* window = window_from_handle(handle);
  struct member_list* origins = group_from_handle(group)->members;
  int error = epoch_rules_check_assertions(assertions, MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT);
  if (error == MPI_SUCCESS)
    error = epoch_rules_check_no_exposure_epoch(window);
  if (error == MPI_SUCCESS)
    error = check_group(window, origins);
  if (error != MPI_SUCCESS)
    return error;
  window->exposure_group = member_list_ref(origins);
  /* An origin of the previous epoch may not have returned from MPI_Win_complete yet. */
  window_get_own_member(window)->missing_completion_count += origins->size;
  window_transport_post_exposure(window->transport, get_transport_group(origins), assertions);
  return MPI_SUCCESS;
}

static int check_exposure_epoch(const struct window* window)
{
  return window->exposure_group != nullptr
             ? MPI_SUCCESS
             : errors_describe_error(MPI_ERR_RMA_SYNC, "no exposure epoch of MPI_Win_post is open");
}

static int wait_for_origins(MPI_Win handle)
{
  struct window* window = window_from_handle(handle);
  int error = check_exposure_epoch(window);
  if (error != MPI_SUCCESS)
    return error;
  PMPI_Win_wait(window->transport);
  g_clear_pointer(&window->exposure_group, member_list_unref);
  return MPI_SUCCESS;
}

/* Once all origins have completed, the wait takes only the time of the messages that are in flight. */
static int test_origins(MPI_Win handle, int* flag)
{
  const struct window* window = window_from_handle(handle);
  int error = check_exposure_epoch(window);
  if (error != MPI_SUCCESS)
    return error;
  polling_begin_call();
  polling_end_call();
  *flag = window_get_own_member(window)->missing_completion_count == 0;
  return *flag != 0 ? wait_for_origins(handle) : MPI_SUCCESS;
}

void active_target_init(void)
{
  PIPELINE_IMPLEMENT(Win_fence, run_fence);
  PIPELINE_IMPLEMENT(Win_start, start_access_epoch);
  PIPELINE_IMPLEMENT(Win_complete, complete_access_epoch);
  PIPELINE_IMPLEMENT(Win_post, post_exposure_epoch);
  PIPELINE_IMPLEMENT(Win_wait, wait_for_origins);
  PIPELINE_IMPLEMENT(Win_test, test_origins);
}
