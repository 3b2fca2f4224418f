#include "runtime/checks/messages/receives.h"

#include "runtime/checks/messages/message_state.h"

#include <assert.h>

bool receives_is_any_status_required(int world_rank)
{
  return message_state.ranks[world_rank].status_required_count != 0;
}

static struct rank_messages* get_receiver(const struct receive* receive)
{
  return &message_state.ranks[receive->descriptor->envelope.destination_world_rank];
}

void receive_post(struct receive* receive, const struct message_descriptor* descriptor)
{
  assert(!receive_is_pending(receive));
  *receive = (struct receive){descriptor, .serial = ++this_run.serial};
  if (TAILQ_EMPTY(&get_receiver(receive)->pending_receives))
    TAILQ_INIT(&get_receiver(receive)->pending_receives);
  TAILQ_INSERT_TAIL(&get_receiver(receive)->pending_receives, receive, link);
  receive->is_status_required = envelope_has_wildcard(descriptor->envelope);
  get_receiver(receive)->status_required_count += receive->is_status_required;
}

void receive_remove(struct receive* receive)
{
  if (!receive_is_pending(receive))
    return;
  get_receiver(receive)->status_required_count -= receive->is_status_required;
  receive->is_status_required = false;
  TAILQ_REMOVE(&get_receiver(receive)->pending_receives, receive, link);
  receive->descriptor = nullptr;
}

/* The pending receives before `receive` claim their messages first; all of them, if it is nullptr. */
static const struct message* find_unclaimed_message(struct envelope envelope, const struct receive* receive)
{
  if (messages_claim_match(envelope, messages_begin_matching_round()) == nullptr)
    return nullptr;
  uint64_t round = messages_begin_matching_round();
  const struct rank_messages* receiver = &message_state.ranks[envelope.destination_world_rank];
  for (const struct receive* earlier = TAILQ_FIRST(&receiver->pending_receives); earlier != receive;
       earlier = TAILQ_NEXT(earlier, link))
    messages_claim_match(earlier->descriptor->envelope, round);
  return messages_claim_match(envelope, round);
}

const struct message* receive_find_message(const struct receive* receive)
{
  return find_unclaimed_message(receive->descriptor->envelope, receive);
}

/* Pending receives with wildcards may appear to claim all such messages, since the order of arrival is not known. */
bool receives_remove_probed_message(const struct message_descriptor* descriptor, struct message* removed)
{
  struct message* message = (struct message*)find_unclaimed_message(descriptor->envelope, nullptr);
  if (message == nullptr)
    message = channels_get_oldest_message(descriptor->envelope);
  if (message == nullptr)
    return false;
  *removed = *message;
  channels_remove_message(message);
  return true;
}

bool receives_can_have_matched(const struct message* message)
{
  struct envelope envelope = message->descriptor.envelope;
  const struct message* next_to_match = channels_get_oldest_message(envelope);
  for (const struct receive* receive =
           TAILQ_FIRST(&message_state.ranks[envelope.destination_world_rank].pending_receives);
       receive != nullptr; receive = TAILQ_NEXT(receive, link)) {
    if (!envelope_is_match(receive->descriptor->envelope, envelope))
      continue;
    if (next_to_match == message)
      return true;
    next_to_match = TAILQ_NEXT(next_to_match, link);
  }
  return message_state.ranks[envelope.destination_world_rank].has_deferred_receive;
}

void receive_complete(struct receive* receive, int source_comm_rank, int tag)
{
  if (!receive_is_pending(receive))
    return;
  struct envelope envelope = receive->descriptor->envelope;
  if (receive->is_status_required && source_comm_rank >= 0 && tag >= 0) {
    envelope.source_comm_rank = source_comm_rank;
    envelope.tag = tag;
  }
  receive_remove(receive);
  messages_record_receive(envelope, receive->serial);
}

[[gnu::noinline]] static void defer_receive(struct receive* receive, stack_id reported_stack, const struct item* leak)
{
  messages_defer_receive(receive->descriptor->envelope, receive->serial, reported_stack, leak);
  receive_remove(receive);
}

void receive_abandon(struct receive* receive)
{
  if (receive_is_pending(receive))
    defer_receive(receive, 0, nullptr);
}

void receive_abandon_as_leak(struct receive* receive, stack_id creation_stack, const struct item* leak)
{
  defer_receive(receive, creation_stack, leak);
}

void receives_abandon_all(int world_rank)
{
  for (struct receive* receive; (receive = TAILQ_FIRST(&message_state.ranks[world_rank].pending_receives)) != nullptr;)
    defer_receive(receive, receive->stack, nullptr);
}
