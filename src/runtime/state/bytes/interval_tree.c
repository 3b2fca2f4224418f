#include "runtime/state/bytes/interval_tree.h"

#include <glib.h>

/* NOLINTBEGIN(misc-no-recursion): the depth of a treap is logarithmic */

static void set_phase(struct interval_footprint* bounds, int64_t start, int64_t length, int64_t stride)
{
  bounds->stride = stride;
  bounds->phase_start = (int64_t)((uint64_t)start % (uint64_t)stride);
  bounds->phase_end = bounds->phase_start + length;
}

void interval_measure(struct interval* interval)
{
  const struct strided_range* first = interval->bytes.items;
  struct byte_set_metrics metrics = byte_set_measure(&interval->bytes);
  interval->start = metrics.start;
  interval->footprint = (struct interval_footprint){.end = metrics.end};
  interval->size = metrics.size;
  interval->block_count = metrics.block_count;
  if (interval->bytes.count == 1 && first->count > 1)
    set_phase(&interval->footprint, metrics.start, first->length, first->stride);
}

static void update_subtree_bounds(struct interval* interval)
{
  struct interval_footprint bounds = interval->footprint;
  for (int child_index = 0; child_index < 2; child_index++) {
    if (interval->children[child_index] != nullptr) {
      const struct interval_footprint* child_bounds = &interval->children[child_index]->subtree;
      bounds = (struct interval_footprint){
          MAX(bounds.end, child_bounds->end), bounds.stride == child_bounds->stride ? bounds.stride : 0,
          MIN(bounds.phase_start, child_bounds->phase_start), MAX(bounds.phase_end, child_bounds->phase_end)};
    }
  }
  interval->subtree = bounds;
}

static uint64_t get_priority(const struct interval* interval)
{
  uint64_t mixed = (uintptr_t)interval * UINT64_C(0x9e3779b97f4a7c15);
  return (mixed ^ mixed >> 32) * UINT64_C(0x9e3779b97f4a7c15);
}

static int get_child_index(const struct interval* interval, const struct interval* parent)
{
  return interval->start != parent->start ? interval->start > parent->start : (uintptr_t)interval > (uintptr_t)parent;
}

[[gnu::noinline]] static void insert_into_subtree(struct interval** root, struct interval* interval)
{
  struct interval* parent = *root;
  int child_index = get_child_index(interval, parent);
  interval_tree_insert(&parent->children[child_index], interval);
  if (parent->children[child_index] == interval && get_priority(interval) > get_priority(parent)) {
    parent->children[child_index] = interval->children[!child_index];
    interval->children[!child_index] = parent;
    update_subtree_bounds(parent);
    *root = interval;
  }
  update_subtree_bounds(*root);
}

void interval_tree_insert(struct interval** root, struct interval* interval)
{
  if (*root != nullptr) {
    insert_into_subtree(root, interval);
    return;
  }
  interval->children[0] = interval->children[1] = nullptr;
  interval->subtree = interval->footprint;
  *root = interval;
}

[[gnu::noinline]] static struct interval* join_subtrees(struct interval* low, struct interval* high)
{
  if (low == nullptr || high == nullptr)
    return low != nullptr ? low : high;
  struct interval* parent = get_priority(low) > get_priority(high) ? low : high;
  if (parent == low)
    low->children[1] = join_subtrees(low->children[1], high);
  else
    high->children[0] = join_subtrees(low, high->children[0]);
  update_subtree_bounds(parent);
  return parent;
}

[[gnu::noinline]] static void erase_from_subtree(struct interval* parent, const struct interval* interval)
{
  interval_tree_erase(&parent->children[get_child_index(interval, parent)], interval);
  update_subtree_bounds(parent);
}

void interval_tree_erase(struct interval** root, const struct interval* interval)
{
  if (*root != interval)
    erase_from_subtree(*root, interval);
  else
    *root = interval->children[0] == nullptr ? interval->children[1]
                                             : join_subtrees(interval->children[0], interval->children[1]);
}

static bool can_overlap(const struct interval_footprint* bounds, const struct interval* query)
{
  struct interval_footprint query_bounds = query->footprint;
  if (bounds->end <= query->start)
    return false;
  if (bounds->stride == 0)
    return true;
  /* A query that fits within one row has a phase among the columns, as a single cell does. */
  if (query_bounds.stride != bounds->stride) {
    if (query_bounds.end - query->start >= bounds->stride)
      return true;
    set_phase(&query_bounds, query->start, query_bounds.end - query->start, bounds->stride);
  }
  for (int64_t shift = -query_bounds.stride; shift <= query_bounds.stride; shift += query_bounds.stride) {
    if (query_bounds.phase_start + shift < bounds->phase_end && bounds->phase_start < query_bounds.phase_end + shift)
      return true;
  }
  return false;
}

[[gnu::noinline]] static struct interval* visit_subtree(struct interval* root, const struct interval* query,
                                                        interval_visitor* visit, void* user_data)
{
  for (struct interval* interval = root; interval != nullptr && can_overlap(&interval->subtree, query);
       interval = interval->children[1]) {
    struct interval* found = interval_tree_visit(interval->children[0], query, visit, user_data);
    if (found != nullptr || interval->start >= query->footprint.end)
      return found;
    if (can_overlap(&interval->footprint, query) && byte_set_has_overlap(&interval->bytes, &query->bytes) &&
        (visit == nullptr || visit(interval, user_data)))
      return interval;
  }
  return nullptr;
}

struct interval* interval_tree_visit(struct interval* root, const struct interval* query, interval_visitor* visit,
                                     void* user_data)
{
  bool is_disjoint = root == nullptr || root->subtree.end <= query->start ||
                     (root->children[0] == nullptr && root->start >= query->footprint.end);
  return is_disjoint ? nullptr : visit_subtree(root, query, visit, user_data);
}

/* NOLINTEND(misc-no-recursion) */

void interval_set_range(struct interval* interval, struct strided_range range)
{
  interval->bytes = (struct byte_set){&interval->bytes.first, .count = 1, .capacity = 1, .first = range};
  interval_measure(interval);
}
