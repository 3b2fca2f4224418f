#include "runtime/scheduler/posting.h"

#include "runtime/checks/operations/operation.h"
#include "runtime/conformance/point_to_point/exchanges.h"
#include "runtime/conformance/point_to_point/persistent.h"
#include "runtime/scheduler/choices.h"
#include "runtime/scheduler/collective_barrier.h"
#include "runtime/scheduler/collective_membership.h"
#include "runtime/scheduler/inboxes.h"
#include "runtime/scheduler/probes.h"
#include "runtime/scheduler/scheduled_requests.h"

static struct request_schedule create_schedule(const struct call* call)
{
  const struct communicator* communicator = call_get_communicator(call);
  int destination = call_get_int_or(call, P_DESTINATION, MPI_PROC_NULL);
  int source = call_get_int_or(call, P_SOURCE, MPI_PROC_NULL);
  return (struct request_schedule){
      .context = communicator->context,
      .receiver_world_rank = call_translate_rank(call, destination),
      .own_comm_rank = communicator->rank,
      .is_receive = source != MPI_PROC_NULL,
      .is_local =
          (source == MPI_PROC_NULL && destination == MPI_PROC_NULL) || call_row_has_flag(call->row, FLAG_BUFFERED),
      .may_buffer = call_row_has_flag(call->row, FLAG_MAY_BUFFER),
      .wait_reason = {call_translate_rank(call, source != MPI_PROC_NULL ? source : destination)},
  };
}

static struct request* get_new_request(const struct call* call)
{
  return request_from_handle(*(MPI_Request*)call_get_pointer(call, P_NEW_REQUEST));
}

/* Replaces MPI_ANY_SOURCE with a sender. The checks are informed, since they compute which message each pending receive
 * matches. */
static void resolve_wildcard(struct call* call)
{
  int source = probes_select_source(call);
  call_set_int(call, P_SOURCE, source);
  if (source != MPI_ANY_SOURCE)
    operation_set_source(call->operation, source);
}

/* Passes `call`, a copy whose source and status it may replace, to `run`. */
static call_result post_transfer(struct call* call, struct request_schedule schedule, call_handler* run)
{
  int world_rank = call_get_world_rank(call);
  if (schedule.is_receive && call_get_int(call, P_SOURCE) == MPI_ANY_SOURCE)
    resolve_wildcard(call);
  if (call_has_parameter(call, P_STATUS) && call_get_statuses(call) == nullptr)
    call_substitute_statuses(call, &call->substitute_status, 1);
  wait_reasons_set_reason(world_rank, schedule.wait_reason);
  scheduled_requests_record_send(world_rank, &schedule);
  call_result result = run(call);
  if (result != MPI_SUCCESS)
    return result;
  if (call_has_parameter(call, P_STATUS) && schedule.is_receive)
    inboxes_record_receive(world_rank, schedule.context, call_get_statuses(call)->MPI_SOURCE);
  if (call_has_parameter(call, P_NEW_REQUEST))
    scheduled_requests_draw_misses(scheduled_requests_attach(get_new_request(call), schedule));
  return result;
}

call_result posting_handle_transfer(const struct call* call)
{
  struct request_schedule schedule = create_schedule(call);
  struct call copy = *call;
  if (schedule.receiver_world_rank != NO_RANK && schedule.may_buffer && !choices_should_buffer_send()) {
    call_set_row(&copy, call->row->attributes.synchronous_variant);
    schedule.wait_reason.is_unbuffered_send = true;
  }
  return post_transfer(&copy, schedule, call_forward_from_scheduler);
}

/* Without buffering, the call only receives, between a synchronous send and the wait for that. So a deadlock is
 * attributed to the side that is blocked. */
call_result posting_handle_exchange(const struct call* call)
{
  struct request_schedule schedule = create_schedule(call);
  int world_rank = call_get_world_rank(call);
  int receiver_world_rank = schedule.receiver_world_rank;
  if (receiver_world_rank == world_rank && schedule.wait_reason.peer_world_rank == world_rank && schedule.is_receive)
    return call_forward_from_scheduler(call);
  struct call copy = *call;
  if (receiver_world_rank == NO_RANK || choices_should_buffer_send())
    return post_transfer(&copy, schedule, call_forward_from_scheduler);

  struct request* send = nullptr;
  scheduled_requests_record_send(world_rank, &schedule);
  call_result result = exchanges_post_synchronous_send(call, &send);
  if (result != MPI_SUCCESS)
    return result;
  schedule.receiver_world_rank = NO_RANK;
  call_set_int(&copy, P_DESTINATION, MPI_PROC_NULL);
  result = post_transfer(&copy, schedule, call_forward_from_scheduler);
  wait_reasons_set_reason(world_rank, (struct wait_reason){receiver_world_rank, .is_unbuffered_send = true});
  request_wait_or_publish(send, nullptr, MPI_STATUS_IGNORE);
  return result;
}

static call_result run_synchronous_exchange(const struct call* call)
{
  return exchanges_run_call(call, TRANSFER_SYNCHRONOUS);
}

call_result posting_handle_nonblocking_exchange(const struct call* call)
{
  struct request_schedule schedule = create_schedule(call);
  struct call copy = *call;
  bool is_buffered = schedule.receiver_world_rank == NO_RANK || choices_should_buffer_send();
  return post_transfer(&copy, schedule, is_buffered ? call_forward_from_scheduler : run_synchronous_exchange);
}

call_result posting_handle_persistent(const struct call* call)
{
  call_result result = call_forward_from_scheduler(call);
  if (result == MPI_SUCCESS)
    scheduled_requests_attach(get_new_request(call), create_schedule(call));
  return result;
}

static void schedule_start(const struct request* request)
{
  struct request_schedule* schedule = request->schedule;
  if (schedule->may_buffer) {
    schedule->wait_reason.is_unbuffered_send = !choices_should_buffer_send();
    persistent_get_arguments(request)->mode =
        schedule->wait_reason.is_unbuffered_send ? TRANSFER_SYNCHRONOUS : TRANSFER_STANDARD;
  }
  scheduled_requests_record_send(request->world_rank, schedule);
  scheduled_requests_draw_misses(schedule);
}

call_result posting_handle_start(const struct call* call)
{
  const MPI_Request* handles = call_get_pointer(call, P_REQUESTS);
  for (int i = 0; i < call->request_count; i++) {
    const struct request* request = request_from_handle(handles[i]);
    if (request != nullptr && request->is_persistent && request->header.state == REQUEST_INACTIVE)
      schedule_start(request);
  }
  return call_forward_from_scheduler(call);
}

static call_result run_blocking_collective(const struct call* call, bool should_wait)
{
  struct request* waiter = request_new(nullptr, nullptr, nullptr);
  uint64_t barrier_id = collective_barrier_add_member(call, should_wait ? waiter : nullptr);
  wait_reasons_set_reason(call_get_world_rank(call), (struct wait_reason){NO_RANK, .barrier_id = barrier_id});
  request_wait_or_publish(waiter, nullptr, MPI_STATUS_IGNORE);
  wait_reasons_set_reason(call_get_world_rank(call), NO_WAIT_REASON);
  call_result result = call_forward_from_scheduler(call);
  if (result == MPI_SUCCESS)
    collective_membership_record_result(call, barrier_id);
  return result;
}

call_result posting_handle_collective(const struct call* call)
{
  bool should_wait = call_row_has_flag(call->row, FLAG_BARRIER) || choices_should_synchronize();
  if (!call_has_parameter(call, P_NEW_REQUEST))
    return run_blocking_collective(call, should_wait);
  call_result result = call_forward_from_scheduler(call);
  if (result != MPI_SUCCESS)
    return result;
  struct request* request = get_new_request(call);
  struct request_schedule* schedule = scheduled_requests_attach(
      request, (struct request_schedule){.receiver_world_rank = NO_RANK, .wait_reason = NO_WAIT_REASON});
  scheduled_requests_draw_misses(schedule);
  uint64_t barrier_id = collective_barrier_add_member(call, should_wait ? request : nullptr);
  schedule->wait_reason.barrier_id = should_wait ? barrier_id : 0;
  return result;
}
