#include "runtime/checks/messages/unmatched_sends.h"

#include "common/sorted_array.h"
#include "runtime/checks/messages/receives.h"

struct send_key {
  struct envelope envelope;
  uint64_t serial;
};

/* The messages of one envelope are adjacent, oldest first. ANY_PEER and ANY_TAG precede all sources and tags. */
static int compare_keys(gconstpointer first, gconstpointer second, [[maybe_unused]] gpointer user_data)
{
  const struct send_key* first_key = first;
  const struct send_key* second_key = second;
  if (first_key->envelope.destination_world_rank != second_key->envelope.destination_world_rank)
    return COMPARE(first_key->envelope.destination_world_rank, second_key->envelope.destination_world_rank);
  if (first_key->envelope.context != second_key->envelope.context)
    return COMPARE(first_key->envelope.context, second_key->envelope.context);
  if (first_key->envelope.source_comm_rank != second_key->envelope.source_comm_rank)
    return COMPARE(first_key->envelope.source_comm_rank, second_key->envelope.source_comm_rank);
  if (first_key->envelope.tag != second_key->envelope.tag)
    return COMPARE(first_key->envelope.tag, second_key->envelope.tag);
  return COMPARE(first_key->serial, second_key->serial);
}

[[gnu::noinline]] bool unmatched_sends_insert(struct unmatched_sends* sends, struct message_reference reference,
                                              void* value)
{
  if (!message_is_in_flight(reference) || receives_can_have_matched(reference.message))
    return false;
  if (sends->values == nullptr)
    sends->values = g_tree_new_full(compare_keys, nullptr, g_free, nullptr);
  struct send_key key = {reference.message->descriptor.envelope, reference.serial};
  g_tree_insert(sends->values, g_memdup2(&key, sizeof key), value);
  return true;
}

[[gnu::noinline]] void* unmatched_sends_remove(struct unmatched_sends* sends, struct envelope envelope, uint64_t serial)
{
  struct send_key key = {envelope, serial};
  void* value = unmatched_sends_is_empty(sends) ? nullptr : g_tree_lookup(sends->values, &key);
  if (value != nullptr && g_tree_remove(sends->values, &key) && g_tree_nnodes(sends->values) == 0)
    g_clear_pointer(&sends->values, g_tree_unref);
  return value;
}

void unmatched_sends_clear(struct unmatched_sends* sends, match_handler* on_remove)
{
  while (!unmatched_sends_is_empty(sends)) {
    struct send_key key = *(const struct send_key*)g_tree_node_key(g_tree_node_first(sends->values));
    on_remove(unmatched_sends_remove(sends, key.envelope, key.serial), nullptr);
  }
}

/* Visits the oldest message of each envelope that has the receive's destination, context and source. */
[[gnu::noinline]] void unmatched_sends_match_receive(struct unmatched_sends* sends, struct call_context* receive,
                                                     struct envelope envelope, match_handler* on_match)
{
  for (struct send_key key = {envelope, 0}; !unmatched_sends_is_empty(sends); key.serial = UINT64_MAX) {
    GTreeNode* node = g_tree_upper_bound(sends->values, &key);
    if (node == nullptr)
      return;
    key = *(const struct send_key*)g_tree_node_key(node);
    if (key.envelope.destination_world_rank != envelope.destination_world_rank ||
        key.envelope.context != envelope.context)
      return;
    if (envelope_is_match(envelope, key.envelope))
      on_match(unmatched_sends_remove(sends, key.envelope, key.serial), receive);
    else if (envelope.source_comm_rank != ANY_PEER)
      return;
  }
}
