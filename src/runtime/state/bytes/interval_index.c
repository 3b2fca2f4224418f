#include "runtime/state/bytes/interval_index.h"

#include "common/branch_hints.h"

#include <glib.h>

void interval_index_destroy(struct interval_index* index)
{
  g_clear_pointer(&index->misses, g_hash_table_unref);
  g_clear_pointer(&index->map, byte_map_free);
  *index = (struct interval_index){};
}

struct interval* interval_index_get_any(const struct interval_index* index)
{
  if (index->compact != nullptr)
    return index->compact;
  return index->unmapped != nullptr ? index->unmapped : index->mapped;
}

/* The unit is about the time of one comparison of two ranges. */
static int64_t estimate_map_cost(const struct interval* interval)
{
  return interval->block_count + interval->size / 64;
}

static bool is_scattered(const struct interval* interval)
{
  enum { MAX_MEAN_BLOCK_LENGTH = 4096 };
  return interval->bytes.count > MAX_SHORT_LIST_RANGES &&
         interval->size / interval->block_count <= MAX_MEAN_BLOCK_LENGTH;
}

static void insert_into_tree(struct interval** tree, struct interval* interval)
{
  interval->tree = tree;
  interval_tree_insert(tree, interval);
}

void interval_index_insert(struct interval_index* index, struct interval* interval)
{
  if (LIKELY(!is_scattered(interval))) {
    insert_into_tree(&index->compact, interval);
    return;
  }
  index->scattered_range_count += interval->bytes.count;
  index->fingerprint += interval->fingerprint = byte_set_compute_fingerprint(&interval->bytes);
  insert_into_tree(&index->unmapped, interval);
}

static struct interval* pop_root(struct interval** tree)
{
  struct interval* interval = *tree;
  if (interval != nullptr)
    interval_tree_erase(tree, interval);
  return interval;
}

[[gnu::noinline]] static void remove_from_map(struct interval_index* index, const struct interval* interval)
{
  byte_map_remove(index->map, &interval->bytes);
  for (struct interval* other; index->has_mapped_overlap && (other = pop_root(&index->mapped)) != nullptr;) {
    byte_map_remove(index->map, &other->bytes);
    insert_into_tree(&index->unmapped, other);
  }
  index->has_mapped_overlap = false;
}

void interval_index_erase(struct interval_index* index, struct interval* interval)
{
  interval_tree_erase(interval->tree, interval);
  if (LIKELY(interval->tree == &index->compact))
    return;
  index->scattered_range_count -= interval->bytes.count;
  index->fingerprint -= interval->fingerprint;
  if (interval->tree == &index->mapped)
    remove_from_map(index, interval);
}

/* Returns whether `query` overlaps the span from the first to the last byte of `tree`. */
static bool is_within_tree_span(const struct interval* tree, const struct interval* query)
{
  if (tree == nullptr || tree->subtree.end <= query->start)
    return false;
  while (tree->children[0] != nullptr)
    tree = tree->children[0];
  return tree->start < query->footprint.end;
}

static bool has_map_overlap(struct interval_index* index, const struct interval* query)
{
  if (index->map == nullptr)
    index->map = byte_map_new();
  for (struct interval* interval; (interval = pop_root(&index->unmapped)) != nullptr;) {
    index->has_mapped_overlap |= byte_map_add(index->map, &interval->bytes);
    insert_into_tree(&index->mapped, interval);
  }
  return byte_map_has_overlap(index->map, &query->bytes);
}

static struct interval* visit_trees(const struct interval_index* index, const struct interval* query,
                                    interval_visitor* visit, void* user_data)
{
  struct interval* found = interval_tree_visit(index->mapped, query, visit, user_data);
  return found != nullptr ? found : interval_tree_visit(index->unmapped, query, visit, user_data);
}

static bool has_scattered_overlap(struct interval_index* index, const struct interval* query)
{
  enum { MAX_MISS_COUNT = 4096 };
  if (index->misses == nullptr)
    index->misses = g_hash_table_new(nullptr, nullptr);
  /* The multiplication distinguishes a query from a member with the same bytes. */
  gpointer key =
      GSIZE_TO_POINTER(index->fingerprint + byte_set_compute_fingerprint(&query->bytes) * UINT64_C(0x9e3779b97f4a7c15));
  if (g_hash_table_contains(index->misses, key))
    return false;
  if (estimate_map_cost(query) < index->scattered_range_count * query->bytes.count
          ? has_map_overlap(index, query)
          : visit_trees(index, query, nullptr, nullptr) != nullptr)
    return true;
  if (g_hash_table_size(index->misses) == MAX_MISS_COUNT)
    g_hash_table_remove_all(index->misses);
  g_hash_table_add(index->misses, key);
  return false;
}

[[gnu::noinline]] static struct interval* visit_scattered(struct interval_index* index, const struct interval* query,
                                                          interval_visitor* visit, void* user_data)
{
  bool has_overlap = (is_within_tree_span(index->unmapped, query) || is_within_tree_span(index->mapped, query)) &&
                     has_scattered_overlap(index, query);
  return has_overlap ? visit_trees(index, query, visit, user_data) : nullptr;
}

struct interval* interval_index_visit(struct interval_index* index, const struct interval* query,
                                      interval_visitor* visit, void* user_data)
{
  struct interval* found = interval_tree_visit(index->compact, query, visit, user_data);
  return found != nullptr || LIKELY(index->scattered_range_count == 0)
             ? found
             : visit_scattered(index, query, visit, user_data);
}
