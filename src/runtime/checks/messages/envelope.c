#include "runtime/checks/messages/envelope.h"

#include "runtime/simgrid/sim.h"

/* Ranks of different communicators are not comparable, so any source matches if the contexts differ. */
static bool has_matching_source(struct envelope receive, struct envelope sent)
{
  return receive.source_comm_rank == ANY_PEER || receive.source_comm_rank == sent.source_comm_rank ||
         receive.context != sent.context;
}

bool envelope_has_matching_tag(struct envelope receive, struct envelope sent)
{
  return receive.tag == ANY_TAG || receive.tag == sent.tag;
}

static bool has_matching_context(struct envelope receive, struct envelope sent)
{
  return receive.context == sent.context;
}

bool envelope_is_match(struct envelope receive, struct envelope sent)
{
  return receive.destination_world_rank == sent.destination_world_rank && has_matching_source(receive, sent) &&
         envelope_has_matching_tag(receive, sent) && has_matching_context(receive, sent);
}

bool envelope_is_near_miss(struct envelope receive, struct envelope sent)
{
  return receive.destination_world_rank == sent.destination_world_rank && has_matching_source(receive, sent) &&
         envelope_has_matching_tag(receive, sent) != has_matching_context(receive, sent);
}

static guint hash_envelope(gconstpointer key)
{
  const struct envelope* envelope = key;
  guint hash = (guint)envelope->context;
  hash = hash * 0x9e3779b1U + (guint)envelope->source_comm_rank;
  hash = hash * 0x9e3779b1U + (guint)envelope->destination_world_rank;
  return hash * 0x9e3779b1U + (guint)envelope->tag;
}

static gboolean is_same_envelope(gconstpointer first_key, gconstpointer second_key)
{
  const struct envelope* first = first_key;
  const struct envelope* second = second_key;
  return first->context == second->context && first->source_comm_rank == second->source_comm_rank &&
         first->destination_world_rank == second->destination_world_rank && first->tag == second->tag;
}

GHashTable* envelope_create_set(void)
{
  return g_hash_table_new(hash_envelope, is_same_envelope);
}
