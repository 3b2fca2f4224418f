#include "runtime/checks/messages/channels.h"

#include "runtime/checks/messages/message_state.h"

/* An empty channel is retained for reuse until the next sweep. */
struct channel {
  struct envelope envelope; /* first, as envelope_create_set requires */
  TAILQ_HEAD(, message) queue;
  LIST_ENTRY(channel) link; /* in its destination's `incoming_channels`, unless `queue` is empty */
  uint64_t round;           /* the matching round in which `first_unclaimed` is valid */
  struct message* first_unclaimed;
};

static gboolean free_channel_if_empty(gpointer channel, [[maybe_unused]] gpointer value,
                                      [[maybe_unused]] gpointer user_data)
{
  bool is_empty = TAILQ_EMPTY(&((struct channel*)channel)->queue);
  if (is_empty)
    object_pool_free(&message_state.channel_pool, channel);
  return is_empty;
}

[[gnu::noinline]] static struct channel* add_channel(struct envelope envelope)
{
  if (g_hash_table_size(message_state.channels) >= message_state.sweep_threshold) {
    g_hash_table_foreach_remove(message_state.channels, free_channel_if_empty, nullptr);
    message_state.sweep_threshold = 2 * g_hash_table_size(message_state.channels) + message_state.sweep_margin;
  }
  struct channel* channel = object_pool_allocate(&message_state.channel_pool, sizeof *channel);
  channel->envelope = envelope;
  channel->round = 0;
  TAILQ_INIT(&channel->queue);
  g_hash_table_add(message_state.channels, channel);
  return channel;
}

struct message* channels_append_message(const struct message_descriptor* descriptor)
{
  struct channel* channel = g_hash_table_lookup(message_state.channels, &descriptor->envelope);
  if (channel == nullptr)
    channel = add_channel(descriptor->envelope);
  struct message* message = object_pool_allocate(&message_state.message_pool, sizeof *message);
  message->channel = channel;
  message->descriptor = *descriptor;
  if (TAILQ_EMPTY(&channel->queue))
    LIST_INSERT_HEAD(&message_state.ranks[descriptor->envelope.destination_world_rank].incoming_channels, channel,
                     link);
  TAILQ_INSERT_TAIL(&channel->queue, message, link);
  return message;
}

void channels_remove_message(struct message* message)
{
  TAILQ_REMOVE(&message->channel->queue, message, link);
  if (TAILQ_EMPTY(&message->channel->queue))
    LIST_REMOVE(message->channel, link);
  message->serial = 0;
  object_pool_free(&message_state.message_pool, message);
}

struct message* channels_get_oldest_message(struct envelope envelope)
{
  const struct channel* channel = g_hash_table_lookup(message_state.channels, &envelope);
  return channel == nullptr ? nullptr : TAILQ_FIRST(&channel->queue);
}

struct message* channels_get_unclaimed_message(struct message* oldest, uint64_t round)
{
  return oldest == nullptr || oldest->channel->round != round ? oldest : oldest->channel->first_unclaimed;
}

void channels_claim_message(const struct message* message, uint64_t round)
{
  message->channel->round = round;
  message->channel->first_unclaimed = TAILQ_NEXT(message, link);
}

void channels_visit_incoming(int destination_world_rank, void (*visit)(struct message* oldest, void* user_data),
                             void* user_data)
{
  for (struct channel* channel = LIST_FIRST(&message_state.ranks[destination_world_rank].incoming_channels);
       channel != nullptr; channel = LIST_NEXT(channel, link))
    visit(TAILQ_FIRST(&channel->queue), user_data);
}
