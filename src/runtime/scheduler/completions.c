#include "runtime/scheduler/completions.h"

#include "runtime/scheduler/choices.h"
#include "runtime/scheduler/delays.h"
#include "runtime/scheduler/scheduled_requests.h"

/* Returns nullptr unless the request is active. */
static struct request* find_active_request(MPI_Request handle)
{
  struct request* request = request_from_handle(handle);
  return request != nullptr && request->header.state != REQUEST_INACTIVE ? request : nullptr;
}

static struct request* get_active_request(const struct call* call, int index)
{
  return find_active_request(((const MPI_Request*)call_get_pointer(call, P_REQUESTS))[index]);
}

static enum poll_outcome poll_request(struct request* request, bool may_miss)
{
  struct request_schedule* schedule = request->schedule;
  if (may_miss && schedule != nullptr && choices_consume_miss(&schedule->miss_count))
    return POLL_MISSED;
  return request_poll(request) ? POLL_FOUND : POLL_EMPTY;
}

/* Ends a call whose flag tells whether its requests are complete. */
static call_result end_poll(const struct call* call, enum poll_outcome outcome)
{
  delays_apply_after_poll(call_get_world_rank(call), outcome);
  *(int*)call_get_pointer(call, P_FLAG) = false;
  return outcome == POLL_FOUND ? call_forward_from_scheduler(call) : MPI_SUCCESS;
}

call_result completions_handle_all(const struct call* call)
{
  bool is_poll = call_row_has_flag(call->row, FLAG_POLLS) && call->request_count != 0;
  enum poll_outcome outcome = POLL_FOUND;
  for (int i = 0; i < call->request_count; i++) {
    struct request* request = get_active_request(call, i);
    if (request != nullptr && is_poll) {
      enum poll_outcome request_outcome = poll_request(request, true);
      outcome = MAX(outcome, request_outcome);
    } else if (request != nullptr) {
      scheduled_requests_set_wait_reason(request);
      request_wait(request);
    }
  }
  return is_poll ? end_poll(call, outcome) : call_forward_from_scheduler(call);
}

/* Stores the handle of one complete request in `selected`, or with `selects_several` of each. */
static enum poll_outcome select_requests(const struct call* call, MPI_Request* selected, int first_index, bool may_miss,
                                         bool selects_several)
{
  enum poll_outcome outcome = POLL_EMPTY;
  for (int i = 0; i < call->request_count && (selects_several || outcome != POLL_FOUND); i++) {
    int index = (int)(((int64_t)first_index + i) % call->request_count);
    struct request* request = get_active_request(call, index);
    enum poll_outcome request_outcome = request != nullptr ? poll_request(request, may_miss) : POLL_EMPTY;
    if (request_outcome == POLL_FOUND)
      selected[index] = (MPI_Request)request;
    if (request_outcome != POLL_EMPTY && outcome != POLL_FOUND)
      outcome = request_outcome;
  }
  return outcome;
}

static void wait_and_select_request(const struct call* call, MPI_Request* selected, struct request* const* active,
                                    int active_count)
{
  if (select_requests(call, selected, choices_draw_first_index(call->request_count), false, false) == POLL_FOUND)
    return;
  scheduled_requests_set_wait_reason(active[active_count - 1]);
  engine_wait_for_any(active, active_count);
  select_requests(call, selected, 0, false, false);
}

/* The conformance stage sees only the `selected` requests. */
static call_result report_selection(const struct call* call, MPI_Request* selected)
{
  MPI_Request* handles = call_get_pointer(call, P_REQUESTS);
  struct call copy = *call;
  call_set_pointer(&copy, P_REQUESTS, (const void*)selected);
  call_result result = call_forward_from_scheduler(&copy);
  const int* indices = call_get_pointer(call, P_INDEX);
  int count = call_has_parameter(call, P_COMPLETED_COUNT) ? *(int*)call_get_pointer(call, P_COMPLETED_COUNT) : 1;
  for (int i = 0; i < count && indices[i] != MPI_UNDEFINED; i++)
    handles[indices[i]] = selected[indices[i]];
  return result;
}

static void report_no_completion(const struct call* call)
{
  if (call_has_parameter(call, P_COMPLETED_COUNT)) {
    *(int*)call_get_pointer(call, P_COMPLETED_COUNT) = 0;
  } else {
    *(int*)call_get_pointer(call, P_FLAG) = false;
    *(int*)call_get_pointer(call, P_INDEX) = MPI_UNDEFINED;
  }
}

call_result completions_handle_some(const struct call* call)
{
  int count = call->request_count;
  if (count == 0)
    return call_forward_from_scheduler(call);
  g_autofree MPI_Request* selected = g_new0(MPI_Request, count);
  g_autofree struct request** active = g_new(struct request*, count);
  int active_count = 0;
  for (int i = 0; i < count; i++) {
    active[active_count] = get_active_request(call, i);
    active_count += active[active_count] != nullptr;
  }
  bool is_poll = call_row_has_flag(call->row, FLAG_POLLS);
  if (!is_poll && active_count > 1)
    delays_apply_before_selection(call_get_world_rank(call));
  enum poll_outcome outcome = select_requests(call, selected, choices_draw_first_index(count), true,
                                              call_has_parameter(call, P_COMPLETED_COUNT));
  if (is_poll)
    delays_apply_after_poll(call_get_world_rank(call), outcome);
  if (active_count == 0)
    return call_forward_from_scheduler(call);
  if (is_poll && outcome != POLL_FOUND) {
    report_no_completion(call);
    return MPI_SUCCESS;
  }
  if (outcome != POLL_FOUND)
    wait_and_select_request(call, selected, active, active_count);
  return report_selection(call, selected);
}

call_result completions_handle_get_status(const struct call* call)
{
  MPI_Request handle = call_get_pointer(call, P_REQUEST);
  struct request* request = find_active_request(handle);
  if (handle == MPI_REQUEST_NULL)
    return call_forward_from_scheduler(call);
  return end_poll(call, request != nullptr ? poll_request(request, true) : POLL_FOUND);
}

call_result completions_handle_cancel(const struct call* call)
{
  const struct request* request = get_active_request(call, 0);
  if (request != nullptr && request->schedule != nullptr)
    ((struct request_schedule*)request->schedule)->miss_count = 0;
  return call_forward_from_scheduler(call);
}
