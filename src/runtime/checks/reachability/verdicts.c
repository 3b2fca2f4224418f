#include "runtime/checks/reachability/verdicts.h"

#include "runtime/checks/reachability/scan_paths.h"
#include "runtime/stacktrace/fault_guard.h"

/* Of the oldest reachable item of the lowest rank. */
struct holder {
  int world_rank;
  uint64_t serial;
  struct scan_location location; /* in the current scan; its address is 0 once `expression` is set */
  const char* expression;
};

struct holder_query {
  struct memory_scan* scan;
  struct holder* holder;
};

void verdicts_destroy(struct verdicts* verdicts)
{
  g_clear_pointer(&verdicts->scanned_ranks, g_hash_table_unref);
  g_clear_pointer(&verdicts->reachable_serials, g_hash_table_unref);
  g_clear_pointer(&verdicts->holders, g_hash_table_unref);
  g_clear_pointer(&verdicts->unnamed_holders, g_ptr_array_unref);
}

void verdicts_begin_rank(struct verdicts* verdicts, int world_rank)
{
  if (verdicts->scanned_ranks == nullptr)
    *verdicts = (struct verdicts){g_hash_table_new(nullptr, nullptr), g_hash_table_new(nullptr, nullptr),
                                  g_hash_table_new_full(nullptr, nullptr, nullptr, g_free), g_ptr_array_new()};
  g_hash_table_add(verdicts->scanned_ranks, GINT_TO_POINTER(world_rank));
}

bool verdicts_has_rank(const struct verdicts* verdicts, int world_rank)
{
  return verdicts->scanned_ranks != nullptr &&
         g_hash_table_contains(verdicts->scanned_ranks, GINT_TO_POINTER(world_rank));
}

bool verdicts_is_reachable(const struct verdicts* verdicts, uint64_t serial)
{
  return g_hash_table_contains(verdicts->reachable_serials, GSIZE_TO_POINTER(serial));
}

void verdicts_record_reachable(struct verdicts* verdicts, int world_rank, uint64_t serial, stack_id stack,
                               struct scan_location location)
{
  if (!g_hash_table_add(verdicts->reachable_serials, GSIZE_TO_POINTER(serial)))
    return;
  struct holder* holder = g_hash_table_lookup(verdicts->holders, GUINT_TO_POINTER(stack));
  if (holder == nullptr)
    g_hash_table_insert(verdicts->holders, GUINT_TO_POINTER(stack), holder = g_new0(struct holder, 1));
  else if (world_rank > holder->world_rank || (world_rank == holder->world_rank && serial > holder->serial))
    return;
  if (holder->location.address == 0)
    g_ptr_array_add(verdicts->unnamed_holders, holder);
  *holder = (struct holder){world_rank, serial, location};
}

static void resolve_holder(void* context)
{
  const struct holder_query* query = context;
  query->holder->expression = scan_paths_get_expression(query->scan, query->holder->location);
}

void verdicts_resolve_holders(struct verdicts* verdicts, struct memory_scan* scan)
{
  for (guint i = 0; i < verdicts->unnamed_holders->len; i++) {
    struct holder* holder = verdicts->unnamed_holders->pdata[i];
    fault_guard_run_callback(resolve_holder, &(struct holder_query){scan, holder});
    holder->location.address = 0;
  }
  g_ptr_array_set_size(verdicts->unnamed_holders, 0);
}

enum reachability verdicts_get_reachability(const struct verdicts* verdicts, int world_rank, uint64_t serial)
{
  if (!verdicts_has_rank(verdicts, world_rank))
    return REACHABILITY_UNKNOWN;
  return verdicts_is_reachable(verdicts, serial) ? REACHABILITY_REACHABLE : REACHABILITY_LOST;
}

void verdicts_annotate_item(const struct verdicts* verdicts, stack_id stack, struct item* item)
{
  item->reachability = verdicts_get_reachability(verdicts, item->rank, item->serial);
  if (item->reachability == REACHABILITY_REACHABLE)
    item->holder = ((const struct holder*)g_hash_table_lookup(verdicts->holders, GUINT_TO_POINTER(stack)))->expression;
}
