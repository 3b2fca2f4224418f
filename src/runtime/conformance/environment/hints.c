#include "runtime/conformance/environment/hints.h"

void hints_clear(struct hints* hints)
{
  g_clear_pointer(&hints->keys, g_ptr_array_unref);
  g_clear_pointer(&hints->values, g_hash_table_unref);
}

int hints_get_count(const struct hints* hints)
{
  return hints->keys == nullptr ? 0 : (int)hints->keys->len;
}

const char* hints_get_value(const struct hints* hints, const char* key)
{
  return hints->values == nullptr ? nullptr : g_hash_table_lookup(hints->values, key);
}

void hints_set_value(struct hints* hints, const char* key, const char* value)
{
  if (hints->keys == nullptr)
    *hints = (struct hints){g_ptr_array_new(), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
  char* key_copy = g_strdup(key);
  if (g_hash_table_insert(hints->values, key_copy, g_strdup(value)))
    g_ptr_array_add(hints->keys, key_copy);
}

bool hints_remove_key(struct hints* hints, const char* key)
{
  void* stored_key = nullptr;
  if (hints->values == nullptr || !g_hash_table_lookup_extended(hints->values, key, &stored_key, nullptr))
    return false;
  g_ptr_array_remove(hints->keys, stored_key);
  return g_hash_table_remove(hints->values, key);
}

void hints_merge(struct hints* destination, const struct hints* source)
{
  for (int i = 0; i < hints_get_count(source); i++)
    hints_set_value(destination, source->keys->pdata[i], hints_get_value(source, source->keys->pdata[i]));
}
