#include "report/formats/failure_groups.h"

#include "report/formats/format.h"
#include "report/formats/summary.h"

static bool has_termination_summary(const struct run_result* run)
{
  g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
  summary_add_termination(&run->base, lines);
  return lines->len != 0;
}

/* The ranks at each location vary between schedules, so the key has only the set of locations. */
static void append_locations(GString* key, const GPtrArray* positions)
{
  GList* locations = nullptr;
  for (guint i = 0; i < positions->len; i++) {
    const struct trace* trace = ((const struct rank_position*)positions->pdata[i])->trace;
    if (trace->length != 0)
      locations = g_list_insert_sorted(locations, format_source_location(trace->frames), (GCompareFunc)g_strcmp0);
  }
  for (const GList* location = locations; location != nullptr; location = location->next) {
    if (location->prev == nullptr || g_strcmp0(location->prev->data, location->data) != 0)
      append_shell_argument(key, location->data);
  }
  g_list_free_full(locations, g_free);
}

static char* format_group_key(const struct run_result* run)
{
  GString* key = g_string_new(run->command->len != 0 ? nullptr : run->file);
  for (guint i = 0; i < run->command->len; i++)
    append_shell_argument(key, run->command->pdata[i]);
  g_string_append_printf(key, "\n%d %d %s %s", run->base.end, run->base.exit_status,
                         run->base.cause != nullptr ? run->base.cause : "",
                         run->base.error_class != nullptr ? run->base.error_class : "");
  if (run->base.end != END_INTERRUPTED) /* the positions at an interrupt are nondeterministic */
    append_locations(key, run->base.positions);
  return g_string_free(key, FALSE);
}

GPtrArray* failure_groups_build(const struct merged_result* merged)
{
  GPtrArray* groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  for (guint i = 0; merged != nullptr && i < merged->runs->len; i++) {
    if (!has_termination_summary(merged->runs->pdata[i]))
      continue;
    g_autofree char* key = format_group_key(merged->runs->pdata[i]);
    GArray* group = g_hash_table_lookup(by_key, key);
    if (group == nullptr) {
      group = g_array_new(FALSE, FALSE, sizeof(guint));
      g_ptr_array_add(groups, group);
      g_hash_table_insert(by_key, g_steal_pointer(&key), group);
    }
    g_array_append_val(group, i);
  }
  return groups;
}
