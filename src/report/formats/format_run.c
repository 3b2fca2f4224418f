#include "report/formats/format_run.h"

#include "report/formats/format.h"
#include "report/formats/format_path.h"

#include <string.h>

char* format_launch(const struct run_result* run)
{
  enum { MAX_CHARACTER_COUNT = 100 };
  GString* text = g_string_new(run->command->len != 0 ? basename(run->command->pdata[0]) : format_path(run->file));
  for (guint i = 1; i < run->command->len; i++)
    append_shell_argument(text, run->command->pdata[i]);
  if (run->command->len != 0 && g_utf8_strlen(text->str, -1) > MAX_CHARACTER_COUNT) {
    g_string_truncate(text, (gsize)(g_utf8_offset_to_pointer(text->str, MAX_CHARACTER_COUNT) - text->str));
    g_string_append(text, "...");
  }
  g_autofree char* ranks = format_count((uint64_t)run->base.rank_count, "rank", "ranks");
  if (run->base.rank_count != 0)
    g_string_append_printf(text, " on %s", ranks);
  return g_string_free(text, FALSE);
}

char* format_run(const struct run_result* run)
{
  g_autofree char* launch = format_launch(run);
  return run->schedule == 0 ? g_steal_pointer(&launch) : g_strdup_printf("%s, schedule %d", launch, run->schedule);
}

static const struct run_result* get_run(const struct merged_result* merged, const GArray* indexes, guint position)
{
  return merged->runs->pdata[g_array_index(indexes, guint, position)];
}

static bool is_same_launch_on_other_schedule(const struct run_result* is_single_rank, const struct run_result* other)
{
  g_autofree char* launch = format_launch(is_single_rank);
  g_autofree char* other_launch = format_launch(other);
  return is_single_rank->schedule != other->schedule && strcmp(launch, other_launch) == 0;
}

char* format_runs(const struct merged_result* merged, const GArray* indexes, guint max_listed)
{
  g_autofree char* total = format_count(merged->runs->len, "run", "runs");
  GString* text = g_string_new(nullptr);
  g_string_printf(text, "%u of %s:", indexes->len, total);
  for (guint i = 0, listed_count = MIN(indexes->len, max_listed), end = 1; i < listed_count; i = end++) {
    const struct run_result* run = get_run(merged, indexes, i);
    while (end < listed_count && is_same_launch_on_other_schedule(run, get_run(merged, indexes, end)))
      end++;
    g_autofree char* name = end == i + 1 ? format_run(run) : format_launch(run);
    g_string_append_printf(text, "%s %s", i == 0 ? "" : ";", name);
    for (guint j = i; end != i + 1 && j < end; j++)
      g_string_append_printf(text, ", %s%d", j == i ? "schedules " : "", get_run(merged, indexes, j)->schedule);
  }
  if (indexes->len > max_listed)
    g_string_append_printf(text, "; and %u more", indexes->len - max_listed);
  return g_string_free(text, FALSE);
}
