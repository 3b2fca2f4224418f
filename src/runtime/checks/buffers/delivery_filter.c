#include "runtime/checks/buffers/delivery_filter.h"

#include "runtime/loader/rebind.h"
#include "runtime/simgrid/actors.h"

#include <string.h>

static struct delivery_filter {
  GHashTable* destinations; /* by operation */
  GHashTable* skip_counts;  /* by destination: the number of deliveries to skip */
  function original_memcpy; /* written by the loader, since a hook requires it */
  bool is_hook_installed;
} filter;

/* Returns whether the count of `destination` was positive. */
static bool decrement_skip_count(void* destination)
{
  int count = GPOINTER_TO_INT(g_hash_table_lookup(filter.skip_counts, destination));
  if (count > 1)
    g_hash_table_insert(filter.skip_counts, destination, GINT_TO_POINTER(count - 1));
  else
    g_hash_table_remove(filter.skip_counts, destination);
  return count != 0;
}

/* SimGrid's kernel copies messages while no rank runs. */
static void* copy_unless_filtered(void* destination, const void* source, size_t length)
{
  bool is_filtered = actors_current_context != nullptr && filter.skip_counts != nullptr &&
                     g_hash_table_contains(filter.skip_counts, destination) && actors_get_current_rank() == NO_RANK &&
                     decrement_skip_count(destination);
  return is_filtered ? destination : memcpy(destination, source, length);
}

/* Called on first use, so that a correct program has no overhead from the hook. */
static void init_filter(void)
{
  filter.destinations = g_hash_table_new(nullptr, nullptr);
  filter.skip_counts = g_hash_table_new(nullptr, nullptr);
  if (filter.is_hook_installed)
    return;
  filter.is_hook_installed = true;
  filter.original_memcpy = (function)memcpy;
  const struct hook hook = {"memcpy", &filter.original_memcpy, {[OBJECT_SIMGRID] = (function)copy_unless_filtered}};
  g_autoptr(GArray) hooks = g_array_new(FALSE, FALSE, sizeof hook);
  rebind_install_hooks(g_array_append_val(hooks, hook));
}

void delivery_filter_destroy(void)
{
  g_clear_pointer(&filter.destinations, g_hash_table_unref);
  g_clear_pointer(&filter.skip_counts, g_hash_table_unref);
}

void delivery_filter_add(const void* operation, uintptr_t destination)
{
  if (filter.skip_counts == nullptr)
    init_filter();
  g_hash_table_insert(filter.destinations, (void*)operation, (void*)destination);
  g_hash_table_insert(
      filter.skip_counts, (void*)destination,
      GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(filter.skip_counts, (void*)destination)) + 1));
}

void delivery_filter_remove(const void* operation)
{
  void* destination = nullptr;
  if (filter.skip_counts != nullptr &&
      g_hash_table_steal_extended(filter.destinations, operation, nullptr, &destination))
    decrement_skip_count(destination);
}
