#include "runtime/conformance/communicators/rendezvous.h"

static GHashTable* open_rendezvous; /* the set of those that some member has not left */

static void free_rendezvous(gpointer data)
{
  struct rendezvous* rendezvous = data;
  if (rendezvous->free_data != nullptr && rendezvous->data != nullptr)
    rendezvous->free_data(rendezvous->data);
  g_free(rendezvous);
}

static guint hash_rendezvous(gconstpointer rendezvous)
{
  uint64_t key = (uint64_t)((const struct rendezvous*)rendezvous)->key;
  return (guint)(key >> 32) * 0x9e3779b1U + (guint)key;
}

static gboolean is_same_rendezvous(gconstpointer first_rendezvous, gconstpointer second_rendezvous)
{
  const struct rendezvous* first = first_rendezvous;
  const struct rendezvous* second = second_rendezvous;
  return first->key == second->key && first->member_count == second->member_count &&
         first->free_data == second->free_data;
}

void rendezvous_init(void)
{
  open_rendezvous = g_hash_table_new_full(hash_rendezvous, is_same_rendezvous, free_rendezvous, nullptr);
}

void rendezvous_destroy(void)
{
  g_clear_pointer(&open_rendezvous, g_hash_table_unref);
}

struct rendezvous* rendezvous_join(struct communicator* communicator, GDestroyNotify free_data)
{
  struct rendezvous key = {(gint64)communicator->context << 32 | communicator->rendezvous_count++,
                           communicator->all_members->size, .free_data = free_data};
  struct rendezvous* rendezvous = g_hash_table_lookup(open_rendezvous, &key);
  if (rendezvous == nullptr) {
    rendezvous = g_memdup2(&key, sizeof key);
    g_hash_table_add(open_rendezvous, rendezvous);
  }
  return rendezvous;
}

void rendezvous_leave(struct rendezvous* rendezvous)
{
  if (++rendezvous->left_count == rendezvous->member_count)
    g_hash_table_remove(open_rendezvous, rendezvous);
}
