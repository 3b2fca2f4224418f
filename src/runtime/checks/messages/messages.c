#include "runtime/checks/messages/messages.h"

#include "common/branch_hints.h"
#include "runtime/checks/messages/message_state.h"

#include "runtime/simgrid/sim.h"

struct message_reference messages_record_send(struct call_context* context, const struct message_descriptor* descriptor)
{
  struct message* message = channels_append_message(descriptor);
  message->serial = ++this_run.serial;
  message->time = sim_get_clock();
  message->stack = call_context_get_stack(context);
  message->sender_world_rank = context->rank->world_rank;
  return (struct message_reference){message, message->serial};
}

void messages_cancel_send(struct message_reference reference)
{
  if (message_is_in_flight(reference))
    channels_remove_message(reference.message);
}

[[gnu::noinline]] void messages_defer_receive(struct envelope envelope, uint64_t serial, stack_id stack,
                                              const struct item* leak)
{
  struct deferred_receive receive = {envelope, serial, stack, g_memdup2(leak, sizeof *leak)};
  g_array_append_val(message_state.deferred_receives, receive);
  message_state.ranks[envelope.destination_world_rank].has_deferred_receive = true;
}

struct message_search {
  envelope_predicate* is_accepted;
  struct envelope receive;
  uint64_t round;
  const struct message* oldest;
};

static void search_channel(struct message* oldest, void* user_data)
{
  struct message_search* search = user_data;
  const struct message* message = channels_get_unclaimed_message(oldest, search->round);
  if (message != nullptr && search->is_accepted(search->receive, message->descriptor.envelope) &&
      (search->oldest == nullptr || message->serial < search->oldest->serial))
    search->oldest = message;
}

/* Returns the oldest message that is unclaimed in `round` and satisfies `is_accepted`, or nullptr. */
[[gnu::noinline]] static const struct message* find_oldest_message(envelope_predicate* is_accepted,
                                                                   struct envelope receive, uint64_t round)
{
  struct message_search search = {is_accepted, receive, round, nullptr};
  channels_visit_incoming(receive.destination_world_rank, search_channel, &search);
  return search.oldest;
}

uint64_t messages_begin_matching_round(void)
{
  return ++message_state.last_matching_round;
}

const struct message* messages_claim_match(struct envelope receive, uint64_t round)
{
  const struct message* message = envelope_has_wildcard(receive)
                                      ? find_oldest_message(envelope_is_match, receive, round)
                                      : channels_get_unclaimed_message(channels_get_oldest_message(receive), round);
  if (message != nullptr)
    channels_claim_message(message, round);
  return message;
}

void messages_record_receive(struct envelope envelope, uint64_t serial)
{
  struct message* message = channels_get_oldest_message(envelope);
  if (LIKELY(message != nullptr))
    channels_remove_message(message);
  else if (envelope_has_wildcard(envelope))
    messages_defer_receive(envelope, serial, 0, nullptr);
}

void messages_set_near_miss(struct item* item, struct envelope receive, struct envelope sent, stack_id other_stack)
{
  int other_tag = item->transfer.is_send ? receive.tag : sent.tag;
  item->transfer.near_miss_tag = envelope_has_matching_tag(receive, sent) ? item->transfer.tag : other_tag;
  item->related[RELATION_NEAR_MISS] = traces_get(other_stack);
}

void messages_find_near_miss(struct envelope receive, struct item* item)
{
  const struct message* message = find_oldest_message(envelope_is_near_miss, receive, messages_begin_matching_round());
  if (message != nullptr)
    messages_set_near_miss(item, receive, message->descriptor.envelope, message->stack);
}
