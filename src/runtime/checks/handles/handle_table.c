#include "runtime/checks/handles/handle_table.h"

#include "common/branch_hints.h"
#include "common/errors.h"

struct handle_table handle_table;

void handle_table_init(void)
{
  if (!lookup_init(&handle_table.lookup))
    abort_out_of_memory();
}

void handle_table_destroy(void)
{
  lookup_destroy(&handle_table.lookup);
  g_clear_pointer(&handle_table.names, g_hash_table_unref);
}

[[gnu::noinline]] static void update_name(slot_id id, char* name)
{
  if (handle_table.names == nullptr)
    handle_table.names = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
  if (name == nullptr)
    g_hash_table_remove(handle_table.names, GUINT_TO_POINTER(id));
  else
    g_hash_table_insert(handle_table.names, GUINT_TO_POINTER(id), name);
}

void handle_table_set_name(slot_id id, char* name)
{
  if (UNLIKELY(handle_table.names != nullptr || name != nullptr))
    update_name(id, name);
}

const char* handle_table_get_name(slot_id id)
{
  return handle_table.names == nullptr ? nullptr : g_hash_table_lookup(handle_table.names, GUINT_TO_POINTER(id));
}
