#include "runtime/checks/messages/unreceived_messages.h"

#include "common/sorted_array.h"
#include "runtime/checks/messages/message_state.h"
#include "runtime/checks/messages/messages.h"
#include "runtime/simgrid/sim.h"

/* The messages in flight to one rank at the end of the run. */
struct mailbox {
  GPtrArray* messages; /* oldest first; a matched one has the serial 0 */
  guint first_unmatched_index;
  GPtrArray* unmatched_receives; /* of struct deferred_receive */
};

static int compare_messages(gconstpointer first, gconstpointer second)
{
  uint64_t first_serial = (*(struct message* const*)first)->serial;
  uint64_t second_serial = (*(struct message* const*)second)->serial;
  return COMPARE(first_serial, second_serial);
}

static int compare_receives(gconstpointer first, gconstpointer second)
{
  uint64_t first_serial = ((const struct deferred_receive*)first)->serial;
  uint64_t second_serial = ((const struct deferred_receive*)second)->serial;
  return COMPARE(first_serial, second_serial);
}

static void add_channel_to_mailbox(struct message* message, void* user_data)
{
  struct mailbox* mailbox = user_data;
  for (; message != nullptr; message = TAILQ_NEXT(message, link))
    g_ptr_array_add(mailbox->messages, message);
}

static struct mailbox* create_mailboxes(int rank_count)
{
  struct mailbox* mailboxes = g_new0(struct mailbox, (guint)rank_count);
  for (int world_rank = 0; world_rank < rank_count; world_rank++) {
    mailboxes[world_rank] = (struct mailbox){.messages = g_ptr_array_new(), .unmatched_receives = g_ptr_array_new()};
    channels_visit_incoming(world_rank, add_channel_to_mailbox, &mailboxes[world_rank]);
    g_ptr_array_sort(mailboxes[world_rank].messages, compare_messages);
  }
  return mailboxes;
}

static struct message* find_match(struct mailbox* mailbox, struct envelope receive)
{
  struct message* exact_match = channels_get_oldest_message(receive);
  if (exact_match != nullptr || !envelope_has_wildcard(receive))
    return exact_match;
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the destination of a receive is below rank_count */
  for (guint i = mailbox->first_unmatched_index; i < mailbox->messages->len; i++) {
    struct message* message = mailbox->messages->pdata[i];
    if (message->serial == 0)
      mailbox->first_unmatched_index += i == mailbox->first_unmatched_index;
    else if (envelope_is_match(receive, message->descriptor.envelope))
      return message;
  }
  return nullptr;
}

/* Repeats SMPI's matching: each receive, in the order of posting, removes the oldest matching message. */
static void match_deferred_receives(struct mailbox* mailboxes, lost_message_predicate* is_lost)
{
  GArray* receives = message_state.deferred_receives;
  g_array_sort(receives, compare_receives);
  for (guint i = 0; i < receives->len; i++) {
    struct deferred_receive* receive = &g_array_index(receives, struct deferred_receive, i);
    struct mailbox* mailbox = &mailboxes[receive->envelope.destination_world_rank];
    struct message* message = find_match(mailbox, receive->envelope);
    if (message != nullptr)
      channels_remove_message(message);
    else if (receive->stack != 0)
      g_ptr_array_add(mailbox->unmatched_receives, receive);
    if (message == nullptr && receive->leak != nullptr && is_lost(receive->leak->rank, receive->leak->rank, 0))
      run_state_add_finding(KIND_REQUEST, receive->stack, receive->leak, 1);
  }
}

static void report_message(const struct message* message, const struct mailbox* mailbox)
{
  struct item item = {.rank = message->sender_world_rank, .serial = message->serial, .time = message->time};
  message_descriptor_fill_item(&message->descriptor, true, &item);
  struct finding* finding = run_state_add_finding(KIND_MESSAGE, message->stack, &item, 1);
  for (guint i = 0; finding->first.serial == message->serial && i < mailbox->unmatched_receives->len; i++) {
    const struct deferred_receive* receive = mailbox->unmatched_receives->pdata[i];
    if (envelope_is_near_miss(receive->envelope, message->descriptor.envelope)) {
      messages_set_near_miss(&finding->first, receive->envelope, message->descriptor.envelope, receive->stack);
      return;
    }
  }
}

uint64_t unreceived_messages_report(lost_message_predicate* is_lost)
{
  int rank_count = ranks.count;
  g_autofree struct mailbox* mailboxes = create_mailboxes(rank_count);
  match_deferred_receives(mailboxes, is_lost);
  uint64_t in_flight_count = 0;
  for (int world_rank = 0; world_rank < rank_count; world_rank++) {
    struct mailbox* mailbox = &mailboxes[world_rank];
    for (guint i = 0; i < mailbox->messages->len; i++) {
      const struct message* message = mailbox->messages->pdata[i];
      if (message->serial != 0 && is_lost(message->sender_world_rank, world_rank, message->serial))
        report_message(message, mailbox);
      else
        in_flight_count += message->serial != 0;
    }
    g_ptr_array_unref(mailbox->messages);
    g_ptr_array_unref(mailbox->unmatched_receives);
  }
  return in_flight_count;
}
