#include "report/model/finding_sums.h"

#include "common/sorted_array.h"
#include "report/model/finding_order.h"

static int compare_run_indexes(gconstpointer first, gconstpointer second)
{
  return COMPARE((*(struct finding* const*)first)->run_index, (*(struct finding* const*)second)->run_index);
}

/* Returns an array of arrays, each of the findings that compare equal, in the order of `list`. */
static GPtrArray* group_findings(const GPtrArray* list, GCompareFunc compare)
{
  g_autoptr(GPtrArray) sorted = g_ptr_array_new();
  g_ptr_array_extend(sorted, (GPtrArray*)list, nullptr, nullptr);
  g_ptr_array_sort(sorted, compare);
  GPtrArray* groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < sorted->len; i++) {
    if (i == 0 || compare(&sorted->pdata[i - 1], &sorted->pdata[i]) != 0)
      g_ptr_array_add(groups, g_ptr_array_new());
    g_ptr_array_add(groups->pdata[groups->len - 1], sorted->pdata[i]);
  }
  return groups;
}

static struct finding* sum_within_run(const GPtrArray* parts)
{
  const struct finding* first_part = parts->pdata[0];
  struct finding* sum = finding_new(first_part->kind, first_part->trace, &first_part->first);
  sum->run_index = first_part->run_index;
  for (guint i = 0; i < parts->len; i++)
    finding_accumulate(sum, parts->pdata[i]);
  return sum;
}

/* Counts are added only within a run: a line that leaks once in each of many runs does not repeat. */
static struct finding* sum_findings(GPtrArray* parts)
{
  g_autoptr(GPtrArray) leaf_findings = g_ptr_array_new();
  bool are_all_printed = true;
  for (guint i = 0; i < parts->len; i++) {
    struct finding* part = parts->pdata[i];
    are_all_printed &= part->is_printed;
    if (part->parts != nullptr)
      g_ptr_array_extend(leaf_findings, part->parts, nullptr, nullptr);
    else
      g_ptr_array_add(leaf_findings, part);
  }

  g_autoptr(GPtrArray) by_run = group_findings(leaf_findings, compare_run_indexes);
  g_autoptr(GPtrArray) sums = g_ptr_array_new_with_free_func(finding_free);
  GArray* seen_in = g_array_new(FALSE, FALSE, sizeof(guint));
  uint64_t max_per_rank = 0;
  guint largest_index = 0;
  for (guint i = 0; i < by_run->len; i++) {
    struct finding* sum = sum_within_run(by_run->pdata[i]);
    g_ptr_array_add(sums, sum);
    g_array_append_val(seen_in, sum->run_index);
    max_per_rank = MAX(max_per_rank, per_rank_counts_get_max(sum->per_rank_counts));
    largest_index = sum->count > ((struct finding*)sums->pdata[largest_index])->count ? i : largest_index;
  }
  struct finding* sum = g_ptr_array_steal_index_fast(sums, largest_index);
  sum->parts = g_ptr_array_ref(parts);
  sum->seen_in = seen_in;
  sum->max_per_rank = max_per_rank;
  sum->is_printed = are_all_printed;
  return sum;
}

static int compare_frequencies(gconstpointer first, gconstpointer second)
{
  const struct finding* one = *(struct finding* const*)first;
  const struct finding* other = *(struct finding* const*)second;
  int order = COMPARE(other->count, one->count);
  return order != 0 ? order : COMPARE(one->trace->length, other->trace->length);
}

static GPtrArray* sum_equal_findings(const GPtrArray* list, GCompareFunc compare)
{
  g_autoptr(GPtrArray) groups = group_findings(list, compare);
  GPtrArray* sums = g_ptr_array_new_with_free_func(finding_free);
  for (guint i = 0; i < groups->len; i++) {
    g_ptr_array_sort(groups->pdata[i], compare_frequencies);
    g_ptr_array_add(sums, sum_findings(groups->pdata[i]));
  }
  findings_sort_by_size(sums);
  return sums;
}

GPtrArray* findings_sum_by_stack(const GPtrArray* list)
{
  return sum_equal_findings(list, findings_compare_sources);
}

GPtrArray* findings_sum_by_line(const GPtrArray* list)
{
  return sum_equal_findings(list, findings_compare_lines);
}
