#include "runtime/checks/messages/comm_key.h"

#include <xxhash.h>

static guint hash_key(gconstpointer key)
{
  return (guint)XXH3_64bits(key, sizeof(struct comm_key));
}

static gboolean is_same_key(gconstpointer first, gconstpointer second)
{
  return memcmp(first, second, sizeof(struct comm_key)) == 0;
}

GHashTable* comm_key_create_set(void)
{
  return g_hash_table_new_full(hash_key, is_same_key, g_free, nullptr);
}
