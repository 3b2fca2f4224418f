#include "report/model/rank_position.h"

#include "common/sorted_array.h"
#include "report/model/trace_order.h"

#include <string.h>

struct rank_position* rank_position_new(const struct trace* trace, const struct item* first)
{
  struct rank_position* position = g_new(struct rank_position, 1);
  *position = (struct rank_position){trace, per_rank_counts_new(), *first};
  return position;
}

void rank_position_free(gpointer position)
{
  g_array_unref(((struct rank_position*)position)->ranks);
  g_free(position);
}

static void update_first_item(struct rank_position* position, const struct item* item)
{
  if (item->rank < position->first.rank)
    position->first = *item;
}

static gboolean has_trace(gconstpointer position, gconstpointer trace)
{
  return ((const struct rank_position*)position)->trace == trace;
}

struct rank_position* rank_position_list_add_rank(GPtrArray* positions, const struct trace* trace,
                                                  const struct item* item)
{
  guint index = 0;
  if (!g_ptr_array_find_with_equal_func(positions, trace, has_trace, &index)) {
    index = positions->len;
    g_ptr_array_add(positions, rank_position_new(trace, item));
  }
  struct rank_position* position = positions->pdata[index];
  *per_rank_counts_get_or_insert(position->ranks, item->rank) = 1;
  update_first_item(position, item);
  return position;
}

static int compare_visible_frames(const struct rank_position* one, const struct rank_position* other)
{
  int order = trace_compare_visible_frames(one->trace, other->trace);
  return order != 0 ? order : strcmp(one->trace->call, other->trace->call);
}

static int compare_all_frames(gconstpointer first, gconstpointer second)
{
  const struct rank_position* one = *(struct rank_position* const*)first;
  const struct rank_position* other = *(struct rank_position* const*)second;
  int order = compare_visible_frames(one, other);
  return order != 0 ? order : trace_compare_hidden_frames(one->trace, other->trace);
}

static int compare_rank_counts(gconstpointer first, gconstpointer second)
{
  return COMPARE((*(struct rank_position* const*)second)->ranks->len,
                 (*(struct rank_position* const*)first)->ranks->len);
}

void rank_position_list_join_and_sort(GPtrArray* positions)
{
  g_ptr_array_sort(positions, compare_all_frames);
  for (guint i = positions->len; i-- > 1;) {
    struct rank_position* previous = positions->pdata[i - 1];
    const struct rank_position* position = positions->pdata[i];
    if (compare_visible_frames(previous, position) != 0)
      continue;
    per_rank_counts_add_all(previous->ranks, position->ranks);
    update_first_item(previous, &position->first);
    g_ptr_array_remove_index(positions, i);
  }
  g_ptr_array_sort(positions, compare_rank_counts); /* stable, so ties stay in stack order */
}
