#include "report/model/finding_order.h"

#include "common/sorted_array.h"
#include "report/model/trace_order.h"

#include <string.h>

static int compare_findings(gconstpointer first, gconstpointer second, trace_comparator* compare)
{
  const struct finding* one = *(struct finding* const*)first;
  const struct finding* other = *(struct finding* const*)second;
  int order = compare(one->trace, other->trace);
  order = order != 0 ? order : COMPARE(one->kind, other->kind);
  return order != 0 ? order : strcmp(one->trace->call, other->trace->call);
}

int findings_compare_visible_frames(gconstpointer first, gconstpointer second)
{
  return compare_findings(first, second, trace_compare_visible_frames);
}

int findings_compare_sources(gconstpointer first, gconstpointer second)
{
  return compare_findings(first, second, trace_compare_sources);
}

int findings_compare_lines(gconstpointer first, gconstpointer second)
{
  return compare_findings(first, second, trace_compare_innermost_lines);
}

int findings_compare_all_frames(gconstpointer first, gconstpointer second)
{
  const struct trace* one = (*(struct finding* const*)first)->trace;
  const struct trace* other = (*(struct finding* const*)second)->trace;
  int order = findings_compare_visible_frames(first, second);
  return order != 0 ? order : trace_compare_hidden_frames(one, other);
}

static bool has_only_reachable_items(const struct finding* finding)
{
  return finding->reachability_counts[REACHABILITY_REACHABLE] == finding->count;
}

static bool is_one_off_leak(const struct finding* finding)
{
  return kinds[finding->kind].family <= FAMILY_HEAP && !finding_is_repeated(finding);
}

static int compare_sizes(gconstpointer first, gconstpointer second)
{
  const struct finding* one = *(struct finding* const*)first;
  const struct finding* other = *(struct finding* const*)second;
  int order = COMPARE(has_only_reachable_items(one), has_only_reachable_items(other));
  order = order != 0 ? order : COMPARE(is_one_off_leak(one), is_one_off_leak(other));
  order = order != 0 ? order : COMPARE(one->kind == KIND_HEAP, other->kind == KIND_HEAP);
  if (order == 0 && one->kind == KIND_HEAP)
    order = COMPARE(other->bytes, one->bytes);
  order = order != 0 ? order : COMPARE(other->count, one->count);
  return order != 0 ? order : findings_compare_visible_frames(first, second);
}

void findings_sort_by_size(GPtrArray* list)
{
  g_ptr_array_sort(list, compare_sizes);
}

void findings_sort_by_stack(GPtrArray* list)
{
  g_ptr_array_sort(list, findings_compare_visible_frames);
}
