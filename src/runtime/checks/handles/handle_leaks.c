#include "runtime/checks/handles/handle_leaks.h"

#include "runtime/checks/handles/handle_reachability.h"
#include "runtime/checks/handles/handle_table.h"
#include "runtime/checks/handles/release_statistics.h"
#include "runtime/checks/operations/operation_diagnostics.h"
#include "runtime/checks/rma/windows.h"
#include "runtime/state/shared_statics.h"

static struct verdicts final_verdicts;

void handle_leaks_destroy(void)
{
  verdicts_destroy(&final_verdicts);
}

void handle_leaks_scan_rank(int world_rank)
{
  handle_reachability_scan_rank(&final_verdicts, world_rank);
}

/* Returns a negative value if the kind of `slot` has no size, or if the size is unknown. */
static int64_t get_size_in_bytes(const struct slot* slot)
{
  if (slot->kind == KIND_WINDOW && slot_get_window(slot) != nullptr)
    return (int64_t)tracked_window_get_size(slot_get_window(slot));
  if (slot->kind == KIND_MEMORY)
    return (int64_t)slot->bytes;
  return slot->kind == KIND_DATATYPE && slot->bytes > 0 ? (int64_t)slot->bytes : UNKNOWN_BYTES;
}

static struct item create_leak_item(slot_id id, const struct verdicts* verdicts)
{
  const struct slot* slot = handle_table_get_slot(id);
  struct handle_item handle = {slot->kind == KIND_KEYVAL ? 0 : slot->handle,
                               g_intern_string(handle_table_get_name(id))};
  struct item item = {(int)slot->owner, slot->serial, slot->time, ITEM_HANDLE, .handle = handle};
  if ((slot->kind == KIND_COMMUNICATOR || slot->kind == KIND_GROUP) && slot->member_count != 0) {
    item.type = ITEM_GROUP;
    item.group = (struct group_item){handle, (int)slot->member_count};
  } else if (get_size_in_bytes(slot) >= 0) {
    item.type = ITEM_SIZED;
    item.sized = (struct sized_item){handle, (uint64_t)get_size_in_bytes(slot)};
  } else if (slot->kind == KIND_REQUEST) {
    operation_describe(slot_get_operation(slot), &item);
  } else if (slot->kind == KIND_MATCHED_MESSAGE) {
    operation_describe_matched_message(slot_get_operation(slot), &item);
  }
  verdicts_annotate_item(verdicts, slot->stack, &item);
  item.related[RELATION_LAST_USE] = traces_get(slot->last_use_stack);
  item.related[RELATION_OVERWRITTEN] = traces_get(slot->overwriting_stack);
  return item;
}

static void add_leaks(struct finding_set* findings, slot_id id, const struct item* item, uint64_t count)
{
  finding_set_add_item(findings, handle_table_get_slot(id)->kind, traces_get(handle_table_get_slot(id)->stack), item,
                       count);
}

static bool is_release_required(const struct slot* slot)
{
  return slot->state == SLOT_OWNED && !shared_statics_try_exempt_stack(slot->stack);
}

[[gnu::noinline]] void handle_leaks_record_late_release(slot_id id, stack_id release_stack)
{
  if (!is_release_required(handle_table_get_slot(id)))
    return;
  struct item item = create_leak_item(id, &final_verdicts);
  item.related[RELATION_LATE_RELEASE] = traces_get(release_stack);
  item.fix = "release each before MPI_Finalize";
  add_leaks(this_run.findings, id, &item, 1);
}

/* Leaks that are consecutive in the table and have the same stack, owner, kind, size and reachability. */
struct leak_series {
  slot_id oldest;
  slot_id newest;
  uint64_t count;
};

static enum reachability get_reachability(const struct slot* slot)
{
  return verdicts_get_reachability(&final_verdicts, (int)slot->owner, slot->serial);
}

static void append_leak(GArray* series_list, slot_id id)
{
  struct leak_series* last =
      series_list->len == 0 ? nullptr : &g_array_index(series_list, struct leak_series, series_list->len - 1);
  const struct slot* slot = handle_table_get_slot(id);
  const struct slot* newest = handle_table_get_slot(last == nullptr ? 0 : last->newest);
  if (last != nullptr && slot->stack == newest->stack && slot->owner == newest->owner && slot->kind == newest->kind &&
      slot->serial > newest->serial && slot->kind != KIND_REQUEST && slot->kind != KIND_MATCHED_MESSAGE &&
      get_size_in_bytes(slot) == get_size_in_bytes(newest) && get_reachability(slot) == get_reachability(newest))
    *last = (struct leak_series){last->oldest, id, last->count + 1};
  else
    g_array_append_vals(series_list, &(struct leak_series){id, id, 1}, 1);
}

static void add_annotated_leaks(slot_id id, uint64_t count)
{
  struct item item = create_leak_item(id, &final_verdicts);
  release_statistics_annotate_leak(handle_table_get_slot(id)->stack, &item);
  add_leaks(this_run.findings, id, &item, count);
}

void handle_leaks_report(struct run_result* result, rank_predicate* is_checked)
{
  if (lookup_get_size(&handle_table.lookup) == lookup_get_default_count(&handle_table.lookup))
    return;
  g_autoptr(GArray) series_list = g_array_new(FALSE, FALSE, sizeof(struct leak_series));
  LOOKUP_FOR_EACH (id, &handle_table.lookup) {
    const struct slot* slot = handle_table_get_slot(id);
    if (!is_release_required(slot))
      continue;
    if (is_checked((int)slot->owner))
      append_leak(series_list, id);
    else
      result->unchecked_counts[slot->kind]++;
  }
  for (guint i = 0; i < series_list->len; i++) {
    struct leak_series series = g_array_index(series_list, struct leak_series, i);
    release_statistics_record_leaks(handle_table_get_slot(series.oldest)->stack, series.count);
  }
  /* A finding describes its oldest item, or its newest if a rule suppresses the others. */
  for (guint i = 0; i < series_list->len; i++) {
    struct leak_series series = g_array_index(series_list, struct leak_series, i);
    add_annotated_leaks(series.oldest, 1);
    if (series.count > 1)
      add_annotated_leaks(series.newest, series.count - 1);
  }
}

size_t handle_leaks_collect_since(const struct rank* rank, uint64_t serial, struct finding_set* findings,
                                  const struct verdicts* verdicts)
{
  size_t count = 0;
  LOOKUP_FOR_EACH (id, &handle_table.lookup) {
    const struct slot* slot = handle_table_get_slot(id);
    if (slot->owner != (uint32_t)rank->world_rank || slot->serial <= serial || !is_release_required(slot))
      continue;
    count++;
    if (findings != nullptr) {
      struct item item = create_leak_item(id, verdicts);
      add_leaks(findings, id, &item, 1);
    }
  }
  return count;
}
