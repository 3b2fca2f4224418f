#include "report/model/finding.h"

struct finding* finding_new(enum kind kind, const struct trace* trace, const struct item* first)
{
  struct finding* finding = g_new(struct finding, 1);
  *finding = (struct finding){kind, trace, per_rank_counts_new(), .first = *first};
  return finding;
}

void finding_free(gpointer finding)
{
  struct finding* freed = finding;
  g_array_unref(freed->per_rank_counts);
  g_clear_pointer(&freed->newest_items, g_hash_table_unref);
  g_clear_pointer(&freed->variants, g_ptr_array_unref);
  g_clear_pointer(&freed->parts, g_ptr_array_unref);
  g_clear_pointer(&freed->seen_in, g_array_unref);
  g_free(freed->fingerprint);
  g_free(freed);
}

uint64_t finding_get_max_per_rank(const struct finding* finding)
{
  return MAX(finding->max_per_rank, per_rank_counts_get_max(finding->per_rank_counts));
}

bool finding_is_repeated(const struct finding* finding)
{
  return finding_get_max_per_rank(finding) > MAX(finding->call_count, 1);
}

uint64_t finding_get_lost_count(const struct finding* finding)
{
  return finding->reachability_counts[REACHABILITY_LOST] + finding->reachability_counts[REACHABILITY_INDIRECTLY_LOST];
}

void finding_move_reachability(struct finding* into, struct finding* from, uint64_t count)
{
  for (enum reachability reachability = REACHABILITY_REACHABLE; reachability < REACHABILITY_COUNT; reachability++) {
    uint64_t moved_count = MIN(count, from->reachability_counts[reachability]);
    into->reachability_counts[reachability] += moved_count;
    from->reachability_counts[reachability] -= moved_count;
    count -= moved_count;
  }
  if (into->holder == nullptr && into->reachability_counts[REACHABILITY_REACHABLE] != 0)
    into->holder = from->holder;
  if (from->reachability_counts[REACHABILITY_REACHABLE] == 0)
    from->holder = nullptr;
}

static bool is_older(const struct item* item, const struct item* other)
{
  return item->rank < other->rank || (item->rank == other->rank && item->serial < other->serial);
}

void finding_update_first_item(struct finding* finding, const struct item* item)
{
  if (is_older(item, &finding->first))
    finding->first = *item;
}

void finding_update_newest_item(struct finding* finding, const struct item* item)
{
  if (finding->newest_items == nullptr)
    finding->newest_items = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
  struct item* newest = g_hash_table_lookup(finding->newest_items, GINT_TO_POINTER(item->rank));
  if (newest == nullptr)
    g_hash_table_insert(finding->newest_items, GINT_TO_POINTER(item->rank), g_memdup2(item, sizeof *item));
  else if (item->serial > newest->serial)
    *newest = *item;
}

void finding_reselect_first_item(struct finding* finding)
{
  if (finding->newest_items == nullptr || finding->per_rank_counts->len == 0)
    return;
  int lowest_rank = g_array_index(finding->per_rank_counts, struct rank_count_entry, 0).rank;
  finding->first = *(const struct item*)g_hash_table_lookup(finding->newest_items, GINT_TO_POINTER(lowest_rank));
}

void finding_accumulate(struct finding* into, const struct finding* from)
{
  per_rank_counts_add_all(into->per_rank_counts, from->per_rank_counts);
  into->count += from->count;
  into->bytes += from->bytes;
  for (enum reachability reachability = REACHABILITY_REACHABLE; reachability < REACHABILITY_COUNT; reachability++)
    into->reachability_counts[reachability] += from->reachability_counts[reachability];
  if (into->holder == nullptr || (from->holder != nullptr && is_older(&from->first, &into->first)))
    into->holder = from->holder;
  into->call_count = MAX(into->call_count, from->call_count);
  into->is_printed |= from->is_printed;
  finding_update_first_item(into, &from->first);
  g_autoptr(GList) newest = from->newest_items == nullptr ? nullptr : g_hash_table_get_values(from->newest_items);
  for (const GList* item = newest; item != nullptr; item = item->next)
    finding_update_newest_item(into, item->data);
}
