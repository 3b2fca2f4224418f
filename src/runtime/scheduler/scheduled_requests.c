#include "runtime/scheduler/scheduled_requests.h"

#include "runtime/scheduler/choices.h"
#include "runtime/scheduler/inboxes.h"
#include "runtime/simgrid/actors.h"

static void record_completion(struct request* request)
{
  const struct request_schedule* schedule = request->schedule;
  if (!request->header.is_cancelled && schedule->is_receive)
    inboxes_record_receive(request->world_rank, schedule->context, request->status.MPI_SOURCE);
  else if (request->header.is_cancelled && schedule->receiver_world_rank != NO_RANK)
    inboxes_record_receive(schedule->receiver_world_rank, schedule->context, schedule->own_comm_rank);
}

void scheduled_requests_init(void)
{
  engine_set_completion_callback(record_completion);
}

struct request_schedule* scheduled_requests_attach(struct request* request, struct request_schedule schedule)
{
  request->schedule = g_memdup2(&schedule, sizeof schedule);
  return request->schedule;
}

void scheduled_requests_draw_misses(struct request_schedule* schedule)
{
  schedule->miss_count = schedule->is_local ? 0 : choices_draw_miss_count();
}

void scheduled_requests_record_send(int sender_world_rank, const struct request_schedule* schedule)
{
  if (schedule->receiver_world_rank != NO_RANK)
    inboxes_record_send(sender_world_rank, schedule->receiver_world_rank, schedule->context, schedule->own_comm_rank);
}

void scheduled_requests_set_wait_reason(const struct request* request)
{
  const struct request_schedule* schedule = request->schedule;
  wait_reasons_set_reason(request->world_rank, schedule != nullptr ? schedule->wait_reason : NO_WAIT_REASON);
}
