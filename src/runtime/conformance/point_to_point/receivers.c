#include "runtime/conformance/point_to_point/receivers.h"

#include "runtime/conformance/requests/engine.h"
#include "runtime/simgrid/sim_control.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/state/ranks.h"

struct receiver* receivers;

void receivers_init(int rank_count)
{
  receivers = g_new0(struct receiver, rank_count);
}

void receivers_destroy(void)
{
  for (int world_rank = 0; world_rank < ranks.count; world_rank++)
    g_slist_free_full(receivers[world_rank].gaps, g_free);
  g_clear_pointer(&receivers, g_free);
}

bool receivers_begin_send(int world_rank)
{
  struct receiver* receiver = &receivers[world_rank];
  if (UNLIKELY(receiver->has_exited) || (UNLIKELY(sim_settings.is_custom_simulator) && actors_has_ended(world_rank)))
    return false;
  receiver->sender_count++;
  if (UNLIKELY(receiver->is_parked))
    sim_wakeup_signal(engine_get_wakeup(world_rank));
  return true;
}

static gint compare_numbers(gconstpointer first, gconstpointer second)
{
  unsigned first_number = ((const struct sequence_position*)first)->number;
  unsigned second_number = ((const struct sequence_position*)second)->number;
  return (first_number > second_number) - (first_number < second_number);
}

void receivers_skip_gaps(struct receiver* receiver)
{
  receiver->gaps = g_slist_sort(receiver->gaps, compare_numbers);
  for (GSList** link = &receiver->gaps; *link != nullptr;) {
    if (sim_messages_skip_position(*(const struct sequence_position*)(*link)->data, receiver->transport)) {
      g_free((*link)->data);
      *link = g_slist_delete_link(*link, *link);
    } else {
      link = &(*link)->next;
    }
  }
}

MPI_Request receivers_find_message(const struct communicator* communicator, int source, int tag,
                                   struct transfer_result* found)
{
  int world_rank = ranks_get_running()->world_rank;
  sim_messages_open_mailboxes(communicator->transport, communicator_get_transport_rank(communicator));
  receivers_begin_receive(world_rank, communicator->transport);
  receivers_end_receive(world_rank);
  return sim_messages_find_message(source, tag, communicator->transport, found);
}

bool receivers_cancel_send(int world_rank, MPI_Request send)
{
  constexpr double RETRY_SECONDS = 1e-6;
  struct receiver* receiver = &receivers[world_rank];
  for (int retry_count = 1; receiver->is_starting; retry_count++)
    sim_control_pause_call(retry_count * RETRY_SECONDS);
  struct sequence_position gap;
  if (!sim_messages_cancel_send(send, &gap))
    return false;
  if (gap.tag < 0)
    return true;
  receiver->gaps = g_slist_prepend(receiver->gaps, g_memdup2(&gap, sizeof gap));
  /* Its receive may not have reached the mailbox yet. */
  if (receiver->transport != nullptr)
    receivers_skip_gaps(receiver);
  return true;
}
