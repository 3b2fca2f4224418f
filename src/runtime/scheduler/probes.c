#include "runtime/scheduler/probes.h"

#include "runtime/conformance/point_to_point/probing.h"
#include "runtime/scheduler/choices.h"
#include "runtime/scheduler/delays.h"
#include "runtime/scheduler/inboxes.h"
#include "runtime/scheduler/wait_reasons.h"
#include "runtime/simgrid/sim_control.h"

/* Returns whether the schedule reveals the unreceived message from `source`, or still hides it. */
static enum poll_outcome poll_inbox(int world_rank, int context, int source, bool may_miss)
{
  struct inbox_entry* entry = inboxes_find_entry(world_rank, context, source);
  if (entry != nullptr && !may_miss)
    entry->miss_count = 0;
  return entry != nullptr && choices_consume_miss(&entry->miss_count) ? POLL_MISSED : POLL_FOUND;
}

/* SMPI matches a wildcard with the oldest message. MPI orders only the messages of one sender, so any sender may be
 * selected. */
static enum poll_outcome probe_for_message(const struct call* call, bool may_miss, MPI_Status* status)
{
  int source = call_get_int(call, P_SOURCE);
  int tag = call_get_int(call, P_RECV_TAG);
  struct communicator* communicator = call_get_communicator(call);
  int context = communicator->context;
  if (!probing_find_message(communicator, source, tag, nullptr, status))
    return POLL_EMPTY;
  int count = 0;
  g_autofree int* sources =
      source == MPI_ANY_SOURCE ? inboxes_list_sources(call_get_world_rank(call), context, &count) : nullptr;
  enum poll_outcome outcome = POLL_EMPTY;
  for (int i = 0, first_index = choices_draw_first_index(count); i < count && outcome != POLL_FOUND; i++) {
    int sender_comm_rank = sources[(first_index + i) % count];
    if (probing_find_message(communicator, sender_comm_rank, tag, nullptr, status))
      outcome = poll_inbox(call_get_world_rank(call), context, sender_comm_rank, may_miss);
  }
  return outcome != POLL_EMPTY ? outcome : poll_inbox(call_get_world_rank(call), context, status->MPI_SOURCE, may_miss);
}

int probes_select_source(const struct call* call)
{
  MPI_Status status;
  delays_apply_before_selection(call_get_world_rank(call));
  return probe_for_message(call, false, &status) == POLL_FOUND ? status.MPI_SOURCE : MPI_ANY_SOURCE;
}

/* Returns the message of `status` to the program. No other rank has run since it was found. */
static void report_message(const struct call* call, MPI_Status status)
{
  struct communicator* communicator = call_get_communicator(call);
  MPI_Message* message = call_get_pointer(call, P_NEW_MESSAGE);
  probing_find_message(communicator, status.MPI_SOURCE, status.MPI_TAG, message, call_get_statuses(call));
  if (message != nullptr)
    inboxes_record_receive(call_get_world_rank(call), communicator->context, status.MPI_SOURCE);
}

static call_result run_nonblocking_probe(const struct call* call)
{
  int* flag = call_get_pointer(call, P_FLAG);
  MPI_Status status;
  enum poll_outcome outcome = probe_for_message(call, true, &status);
  *flag = outcome == POLL_FOUND;
  if (*flag)
    report_message(call, status);
  else if (call_has_parameter(call, P_NEW_MESSAGE))
    *(MPI_Message*)call_get_pointer(call, P_NEW_MESSAGE) = MPI_MESSAGE_NULL;
  delays_apply_after_poll(call_get_world_rank(call), outcome);
  return MPI_SUCCESS;
}

/* Blocks until the next send to the rank. A send is
 * recorded before SMPI has charged its overhead and posted it, so it first retries at growing intervals. */
static call_result run_blocking_probe(const struct call* call)
{
  constexpr double MIN_INTERVAL = 1e-6;
  constexpr double MAX_INTERVAL = 100;
  int world_rank = call_get_world_rank(call);
  int source = call_get_int(call, P_SOURCE);
  if (source == MPI_ANY_SOURCE)
    delays_apply_before_selection(world_rank);
  wait_reasons_set_reason(world_rank, (struct wait_reason){call_translate_rank(call, source)});
  MPI_Status status;
  uint64_t send_count = inboxes_get_send_count(world_rank);
  double interval = MIN_INTERVAL;
  while (probe_for_message(call, false, &status) != POLL_FOUND) {
    if (send_count != inboxes_get_send_count(world_rank))
      interval = MIN_INTERVAL;
    send_count = inboxes_get_send_count(world_rank);
    inboxes_wait_for_send(world_rank, interval <= MAX_INTERVAL ? interval : NO_TIMEOUT);
    interval *= 4;
  }
  report_message(call, status);
  delays_apply_after_poll(world_rank, POLL_FOUND);
  return MPI_SUCCESS;
}

call_result probes_handle_probe(const struct call* call)
{
  if (call_get_int(call, P_SOURCE) == MPI_PROC_NULL)
    return call_forward_from_scheduler(call);
  return call_row_has_flag(call->row, FLAG_POLLS) ? run_nonblocking_probe(call) : run_blocking_probe(call);
}
