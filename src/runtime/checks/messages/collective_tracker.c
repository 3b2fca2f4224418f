#include "runtime/checks/messages/collective_tracker.h"

void collective_tracker_init(struct collective_tracker* tracker)
{
  *tracker = (struct collective_tracker){comm_key_create_set()};
}

void collective_tracker_destroy(struct collective_tracker* tracker)
{
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, tracker->sequences);
  for (gpointer key; g_hash_table_iter_next(&iterator, &key, nullptr);) {
    struct collective_sequence* sequence = key;
    while (!g_queue_is_empty(&sequence->instances))
      collective_tracker_free_instance(tracker, g_queue_pop_head_link(&sequence->instances)->data);
  }
  g_hash_table_destroy(tracker->sequences);
  object_pool_destroy(&tracker->arrival_pool);
  *tracker = (struct collective_tracker){};
}

void collective_tracker_free_instance(struct collective_tracker* tracker, struct collective_instance* instance)
{
  for (int comm_rank = 0; comm_rank < instance->member_count; comm_rank++) {
    if (instance->arrivals[comm_rank] != nullptr)
      object_pool_free(&tracker->arrival_pool, instance->arrivals[comm_rank]);
  }
  g_free(instance);
}

static struct collective_sequence* get_or_add_sequence(struct collective_tracker* tracker,
                                                       const struct collective_membership* membership)
{
  struct collective_sequence* sequence = g_hash_table_lookup(tracker->sequences, &membership->key);
  if (sequence != nullptr)
    return sequence;
  int member_count = membership->key.size;
  sequence = g_malloc(sizeof *sequence + (size_t)member_count * sizeof *sequence->members);
  *sequence = (struct collective_sequence){membership->key};
  for (int comm_rank = 0; comm_rank < member_count; comm_rank++)
    sequence->members[comm_rank] = (struct collective_member){membership->members->world_ranks[comm_rank]};
  g_hash_table_add(tracker->sequences, sequence);
  return sequence;
}

static GList* append_instance(struct collective_tracker* tracker, struct collective_sequence* sequence,
                              const struct collective_arrival* first_arrival)
{
  int member_count = sequence->key.size;
  struct collective_instance* instance =
      g_malloc0(sizeof *instance + (size_t)member_count * sizeof(struct collective_arrival*));
  *instance = (struct collective_instance){{instance},
                                           ++tracker->last_instance_id,
                                           sequence,
                                           first_arrival->call_id,
                                           first_arrival->root,
                                           .missing_count = member_count,
                                           .member_count = member_count};
  g_queue_push_tail_link(&sequence->instances, &instance->link);
  return &instance->link;
}

/* Also frees `sequence` if that was its only instance. */
static void unlink_instance(struct collective_tracker* tracker, struct collective_sequence* sequence,
                            struct collective_instance* instance)
{
  g_queue_unlink(&sequence->instances, &instance->link);
  instance->sequence = nullptr;
  if (g_queue_is_empty(&sequence->instances)) {
    g_hash_table_remove(tracker->sequences, sequence);
    return;
  }
  for (int comm_rank = 0; comm_rank < instance->member_count; comm_rank++) {
    if (sequence->members[comm_rank].latest == &instance->link)
      sequence->members[comm_rank].latest = nullptr;
  }
}

struct collective_instance* collective_tracker_add_arrival(struct collective_tracker* tracker,
                                                           struct collective_membership membership,
                                                           struct collective_arrival arrival)
{
  struct collective_sequence* sequence = get_or_add_sequence(tracker, &membership);
  struct collective_member* member = &sequence->members[membership.comm_rank];
  GList* next = member->latest != nullptr ? member->latest->next : sequence->instances.head;
  member->latest = next != nullptr ? next : append_instance(tracker, sequence, &arrival);
  struct collective_instance* instance = member->latest->data;
  instance->arrivals[membership.comm_rank] = object_pool_allocate(&tracker->arrival_pool, sizeof arrival);
  *instance->arrivals[membership.comm_rank] = arrival;
  instance->is_mismatched |= arrival.call_id != instance->call_id || arrival.root != instance->root;
  if (--instance->missing_count == 0)
    unlink_instance(tracker, sequence, instance);
  return instance;
}
