#include "runtime/objects/shared_collective.h"

/* The set of the states that some member has not joined; nullptr until it is needed. It holds a reference to each. */
static GHashTable* incomplete_collectives;

static guint hash_key(gconstpointer key)
{
  return (guint)(*(const uint64_t*)key * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static void release_table_reference(gpointer shared)
{
  shared_collective_unref(shared);
}

static uint64_t get_next_key(const struct communicator* communicator)
{
  return (uint64_t)communicator->context << 32 | communicator->shared_collective_count;
}

static struct shared_collective* find_state(uint64_t key)
{
  return incomplete_collectives != nullptr ? g_hash_table_lookup(incomplete_collectives, &key) : nullptr;
}

static struct shared_collective* add_state(uint64_t key, int member_count)
{
  if (incomplete_collectives == nullptr)
    incomplete_collectives = g_hash_table_new_full(hash_key, g_int64_equal, release_table_reference, nullptr);
  struct shared_collective* shared = g_malloc0(sizeof *shared + ((size_t)member_count * sizeof(GBytes*)));
  *shared = (struct shared_collective){key, 1, member_count, member_count};
  g_hash_table_add(incomplete_collectives, shared);
  return shared;
}

void shared_collectives_destroy(void)
{
  g_clear_pointer(&incomplete_collectives, g_hash_table_destroy);
}

struct shared_collective* shared_collective_join(struct communicator* communicator)
{
  uint64_t key = get_next_key(communicator);
  communicator->shared_collective_count++;
  struct shared_collective* shared = find_state(key);
  if (shared == nullptr)
    shared = add_state(key, communicator->all_members->size);
  shared->reference_count++;
  if (--shared->missing_count == 0)
    g_hash_table_remove(incomplete_collectives, shared);
  return shared;
}

const struct shared_collective* shared_collective_find_next(const struct communicator* communicator)
{
  return find_state(get_next_key(communicator));
}

struct shared_collective* shared_collective_ref(struct shared_collective* shared)
{
  shared->reference_count++;
  return shared;
}

void shared_collective_unref(struct shared_collective* shared)
{
  if (shared == nullptr || --shared->reference_count > 0)
    return;
  for (int i = 0; i < shared->member_count; i++)
    g_bytes_unref(shared->blocks[i]);
  g_slist_free(shared->waiters);
  g_free(shared);
}
