#include "report/model/finding_set.h"

#include "report/model/finding_order.h"

struct finding_set {
  GPtrArray* list;
  GHashTable* by_kind_and_trace;
  struct finding* last_added;
  bool tracks_newest_items;
};

static guint hash_kind_and_trace(gconstpointer finding)
{
  return g_direct_hash(((const struct finding*)finding)->trace) + ((const struct finding*)finding)->kind;
}

static gboolean has_same_kind_and_trace(gconstpointer first, gconstpointer second)
{
  const struct finding* one = first;
  const struct finding* other = second;
  return one->trace == other->trace && one->kind == other->kind;
}

struct finding_set* finding_set_new(void)
{
  struct finding_set* set = g_new(struct finding_set, 1);
  *set = (struct finding_set){g_ptr_array_new_with_free_func(finding_free),
                              g_hash_table_new(hash_kind_and_trace, has_same_kind_and_trace)};
  return set;
}

void finding_set_track_newest_items(struct finding_set* set)
{
  set->tracks_newest_items = true;
}

[[gnu::noinline]] struct finding* finding_set_add_item(struct finding_set* set, enum kind kind,
                                                       const struct trace* trace, const struct item* item,
                                                       uint64_t count)
{
  struct finding* finding = set->last_added;
  if (finding == nullptr || finding->kind != kind || finding->trace != trace)
    finding = g_hash_table_lookup(set->by_kind_and_trace, &(struct finding){kind, trace});
  if (finding == nullptr) {
    finding = finding_new(kind, trace, item);
    g_hash_table_add(set->by_kind_and_trace, finding);
    g_ptr_array_add(set->list, finding);
  }
  set->last_added = finding;
  *per_rank_counts_get_or_insert(finding->per_rank_counts, item->rank) += count;
  finding->count += count;
  finding->bytes += (uint64_t)MAX(item_get_bytes(item), 0) * count;
  finding->reachability_counts[item->reachability] += count;
  if (finding->holder == nullptr)
    finding->holder = item->holder;
  finding_update_first_item(finding, item);
  if (set->tracks_newest_items)
    finding_update_newest_item(finding, item);
  return finding;
}

/* Each join function takes ownership of both findings, and returns the joined one. */
static struct finding* join_duplicates(struct finding* one, struct finding* other)
{
  uint64_t call_count = MAX(one->call_count, 1) + MAX(other->call_count, 1);
  finding_accumulate(one, other);
  one->call_count = one->kind == KIND_HEAP ? call_count : 0;
  finding_free(other);
  return one;
}

static struct finding* join_variants(struct finding* one, struct finding* other)
{
  struct finding* joined = one;
  if (one->variants == nullptr) {
    joined = finding_new(one->kind, one->trace, &one->first);
    joined->variants = g_ptr_array_new_with_free_func(finding_free);
    finding_accumulate(joined, one);
    g_ptr_array_add(joined->variants, one);
  }
  finding_accumulate(joined, other);
  g_ptr_array_add(joined->variants, other);
  return joined;
}

static void join_equal_findings(GPtrArray* list, GCompareFunc compare,
                                struct finding* (*join)(struct finding*, struct finding*))
{
  g_ptr_array_sort(list, findings_compare_all_frames);
  gsize count = 0;
  g_autofree gpointer* sorted = g_ptr_array_steal(list, &count);
  for (gsize i = 0; i < count; i++) {
    if (list->len > 0 && compare(&list->pdata[list->len - 1], &sorted[i]) == 0)
      list->pdata[list->len - 1] = join(list->pdata[list->len - 1], sorted[i]);
    else
      g_ptr_array_add(list, sorted[i]);
  }
  findings_sort_by_size(list);
}

GPtrArray* finding_set_to_list(struct finding_set* set)
{
  GPtrArray* list = set->list;
  g_hash_table_unref(set->by_kind_and_trace);
  g_free(set);
  join_equal_findings(list, findings_compare_all_frames,
                      join_duplicates); /* an optimiser may emit one line's call several times */
  return list;
}

void findings_join_variants(GPtrArray* list)
{
  join_equal_findings(list, findings_compare_visible_frames, join_variants);
}

void findings_split_variants(GPtrArray* list)
{
  for (guint i = list->len; i-- > 0;) {
    struct finding* joined = list->pdata[i];
    if (joined->variants == nullptr)
      continue;
    g_ptr_array_extend_and_steal(list, g_steal_pointer(&joined->variants));
    g_ptr_array_remove_index_fast(list, i);
  }
  findings_sort_by_size(list);
}
