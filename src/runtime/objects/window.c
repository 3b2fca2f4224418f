#include "runtime/objects/window.h"

#include "common/sorted_array.h"

#include <stdckdint.h>

static int compare_starts(gconstpointer first, gconstpointer second)
{
  return COMPARE((int64_t)first, (int64_t)second);
}

struct window_group* window_group_new(int flavor, int size)
{
  struct window_group* group = g_rc_box_alloc0(sizeof *group + (size_t)size * sizeof *group->members);
  group->flavor = flavor;
  group->size = size;
  for (int comm_rank = 0; flavor == MPI_WIN_FLAVOR_DYNAMIC && comm_rank < size; comm_rank++)
    group->members[comm_rank].attached_regions = g_tree_new(compare_starts);
  return group;
}

struct window_group* window_group_ref(struct window_group* group)
{
  return g_rc_box_acquire(group);
}

static void clear_group(gpointer data)
{
  struct window_group* group = data;
  g_free((void*)group->shared_memory.start);
  for (struct window_member* member = group->members; member < group->members + group->size; member++) {
    g_clear_pointer(&member->attached_regions, g_tree_unref);
    g_queue_clear(&member->lock.waiters);
    if (group->flavor == MPI_WIN_FLAVOR_ALLOCATE)
      g_free(member->base);
  }
}

void window_group_unref(struct window_group* group)
{
  g_rc_box_release_full(group, clear_group);
}

bool window_member_attach_region(struct window_member* member, struct address_range region)
{
  if (region.start == region.end) {
    member->empty_region_count++;
    return true;
  }
  if (window_member_find_region(member, region.end - 1).end > region.start)
    return false;
  g_tree_insert(member->attached_regions, (void*)region.start, (void*)region.end);
  return true;
}

bool window_member_detach_region(struct window_member* member, int64_t start)
{
  if (g_tree_remove(member->attached_regions, (void*)start))
    return true;
  if (member->empty_region_count == 0)
    return false;
  member->empty_region_count--;
  return true;
}

struct address_range window_member_find_region(const struct window_member* member, int64_t offset)
{
  if (member->attached_regions == nullptr)
    return (struct address_range){0, member->byte_count};
  GTreeNode* above = g_tree_upper_bound(member->attached_regions, (void*)offset);
  GTreeNode* node = above != nullptr ? g_tree_node_previous(above) : g_tree_node_last(member->attached_regions);
  return node == nullptr ? (struct address_range){}
                         : (struct address_range){(int64_t)g_tree_node_key(node), (int64_t)g_tree_node_value(node)};
}

bool window_member_exposes_range(const struct window_member* member, int64_t offset, struct address_range bytes)
{
  if (ckd_add(&bytes.start, bytes.start, offset) || ckd_add(&bytes.end, bytes.end, offset))
    return false;
  while (bytes.start < bytes.end) {
    struct address_range region = window_member_find_region(member, bytes.start);
    if (bytes.start < region.start || bytes.start >= region.end)
      return false;
    bytes.start = region.end;
  }
  return true;
}
