#include "report/formats/summary.h"

#include "report/formats/format.h"
#include "report/formats/format_path.h"
#include "report/formats/format_rank.h"
#include "report/formats/format_run.h"
#include "report/model/finding_sums.h"
#include "report/suppressions/rules.h"

#include <inttypes.h>

#define ADD_LINE(lines, ...) g_ptr_array_add(lines, g_strdup_printf(__VA_ARGS__))
#define NOTHING_CHECKED "Nothing was checked: no rank called MPI_Init"

static void add_unchecked_counts(const struct run_result* run, GPtrArray* lines)
{
  g_autoptr(GString) text = g_string_new(nullptr);
  for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
    if (run->unchecked_counts[kind] == 0)
      continue;
    g_autofree char* count = kind == KIND_MESSAGE
                                 ? format_count(run->unchecked_counts[kind], "message in flight", "messages in flight")
                                 : format_count(run->unchecked_counts[kind], kinds[kind].singular, kinds[kind].plural);
    g_string_append_printf(text, "%s%s", text->len == 0 ? "" : ", ", count);
  }
  if (text->len != 0)
    ADD_LINE(lines, "Leak check skipped after abnormal termination: %s", text->str);
}

static void add_cause(const struct result* result, GPtrArray* lines)
{
  static const char* const verbs[] = {
      [END_ABORT] = "was aborted", [END_CRASH] = "crashed", [END_INTERRUPTED] = "was interrupted"};
  ADD_LINE(lines, "The run %s (%s)%s%s", verbs[result->end],
           result->error_class != nullptr ? result->error_class : result->cause, result->reason != nullptr ? ": " : "",
           result->reason != nullptr ? result->reason : "");
  if (result->unsupported_calls->len == 0)
    return;
  g_autoptr(GString) others = g_string_new(nullptr);
  for (guint i = 1; i < result->unsupported_calls->len; i++)
    g_string_append_printf(others, "%s%s", i == 1 ? ", which also imports the unsupported " : ", ",
                           (const char*)result->unsupported_calls->pdata[i]);
  ADD_LINE(lines, "This is a limit of smpi-leaks and not a fault of the program%s", others->str);
}

/* "rank 0 -> 1 -> 0; rank 2 -> 1". Each chain ends at a rank that is already listed, or that waits for none. */
static void add_dependencies(const GArray* dependencies, GPtrArray* lines)
{
  enum { MAX_EDGE_COUNT = 32 };
  g_autoptr(GHashTable) remaining_edges = g_hash_table_new(g_int_hash, g_int_equal);
  const struct wait_dependency* edges = (const struct wait_dependency*)dependencies->data;
  for (guint i = 0; i < dependencies->len; i++)
    g_hash_table_insert(remaining_edges, (gpointer)&edges[i].rank, (gpointer)&edges[i]);
  g_autoptr(GString) chains = g_string_new(nullptr);
  guint edge_count = 0;
  for (guint i = 0; i < dependencies->len && edge_count < MAX_EDGE_COUNT; i++) {
    const struct wait_dependency* edge = g_hash_table_lookup(remaining_edges, &edges[i].rank);
    if (edge != nullptr)
      g_string_append_printf(chains, "%srank %d", edge_count == 0 ? "" : "; ", edge->rank);
    for (; edge != nullptr && edge_count < MAX_EDGE_COUNT;
         edge = g_hash_table_lookup(remaining_edges, &edge->awaited_rank), edge_count++) {
      g_string_append_printf(chains, " -> %d", edge->awaited_rank);
      g_hash_table_remove(remaining_edges, &edge->rank);
    }
  }
  if (edge_count != 0)
    ADD_LINE(lines, "Wait-for graph: %s%s", chains->str, g_hash_table_size(remaining_edges) != 0 ? " ..." : "");
}

static bool has_unfinished_ranks(const struct result* result)
{
  return !result->is_merge && result_cast_to_run(result)->unfinished_ranks->len != 0 && !result_is_unchecked(result);
}

static void add_run_termination(const struct run_result* run, GPtrArray* lines)
{
  g_autofree char* unfinalized = format_ranks(run->unfinalized_ranks);
  g_autofree char* unfinished = format_ranks(run->unfinished_ranks);
  if (run->base.end == END_DEADLOCK)
    ADD_LINE(lines, "Deadlock: no rank can make progress%s%s", run->base.reason != nullptr ? ", since " : "",
             run->base.reason != nullptr ? run->base.reason : "");
  else if (termination_kind_is_abnormal(run->base.end))
    add_cause(&run->base, lines);
  add_dependencies(run->base.dependencies, lines);
  if (run->base.exit_status != 0)
    ADD_LINE(lines, "The program exited with status %d", run->base.exit_status);

  if (!run->base.is_mpi_initialized)
    ADD_LINE(lines, NOTHING_CHECKED);
  else if (run->unfinalized_ranks->len != 0)
    ADD_LINE(lines, "No MPI_Finalize: %s ended without it", unfinalized);
  if (has_unfinished_ranks(&run->base))
    ADD_LINE(lines, "One rank terminated the process, so %s did not finish and %s not checked", unfinished,
             run->unfinished_ranks->len == 1 ? "is" : "are");
  add_unchecked_counts(run, lines);
}

static GArray* select_runs(const struct merged_result* merged, bool (*predicate)(const struct result* run))
{
  GArray* indexes = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint i = 0; i < merged->runs->len; i++) {
    if (predicate(&((const struct run_result*)merged->runs->pdata[i])->base))
      g_array_append_val(indexes, i);
  }
  return indexes;
}

static bool has_nonzero_status(const struct result* run)
{
  return run->exit_status != 0;
}

static void add_merge_termination(const struct merged_result* merged, GPtrArray* lines)
{
  for (guint i = 0; i < merged->unreadable->len; i++)
    ADD_LINE(lines, "Not merged: %s", (const char*)merged->unreadable->pdata[i]);
  for (guint i = 0; i < merged->unchecked_runs->len; i++)
    ADD_LINE(lines, "Not checked: %s", (const char*)merged->unchecked_runs->pdata[i]);
  g_autoptr(GArray) unfinalized = select_runs(merged, result_has_failed_termination);
  g_autofree char* total = format_count(merged->runs->len, "run", "runs");
  if (unfinalized->len != 0)
    ADD_LINE(lines, "%u of %s did not end with MPI_Finalize", unfinalized->len, total);
  g_autoptr(GArray) failed = select_runs(merged, has_nonzero_status);
  if (failed->len != 0)
    ADD_LINE(lines, "%u of %s exited with a status other than 0", failed->len, total);
  if (result_is_unchecked(&merged->base))
    ADD_LINE(lines, NOTHING_CHECKED);
}

void summary_add_termination(const struct result* result, GPtrArray* lines)
{
  const struct run_result* run = result_cast_to_run(result);
  if (run == nullptr) {
    add_merge_termination(result_cast_to_merge(result), lines);
    return;
  }
  guint first = lines->len;
  bool is_in_merge = run->replay != nullptr;
  if (!is_in_merge || !result_is_unchecked(result) || has_nonzero_status(result))
    add_run_termination(run, lines);
  for (guint i = first; is_in_merge && i < lines->len; i++) {
    g_autofree char* name = format_run(run);
    g_autofree char* line = lines->pdata[i];
    lines->pdata[i] = g_strdup_printf("%s: %s", name, line);
  }
}

void summary_add_runs(const struct result* result, GPtrArray* lines)
{
  enum { MAX_LISTED_RUNS = 5 };
  const struct merged_result* merged = result_cast_to_merge(result);
  if (merged == nullptr)
    return;
  g_autofree char* total = format_count(merged->runs->len, "run", "runs");
  g_autoptr(GArray) unchecked = select_runs(merged, result_is_unchecked);
  g_autofree char* names = format_runs(merged, unchecked, MAX_LISTED_RUNS);
  ADD_LINE(lines, "Merged %s", total);
  if (unchecked->len != 0 && !result_is_unchecked(result))
    ADD_LINE(lines, "Nothing was checked: MPI_Init was not called in %s", names);
}

static bool is_watched(const struct result* run)
{
  return run->is_watched;
}

void summary_add_watch(const struct result* result, GPtrArray* lines)
{
  const struct merged_result* merged = result_cast_to_merge(result);
  if (merged != nullptr) {
    g_autoptr(GArray) watched = select_runs(merged, is_watched);
    ADD_LINE(lines, "Runs whose loads and stores were watched: %u of %u", watched->len, merged->runs->len);
  } else if (result->is_watched) {
    ADD_LINE(lines, "The run was watched: loads and stores of the code built with the watch were checked");
  } else {
    ADD_LINE(lines, "The run was not watched: its loads and stores were not checked");
  }
}

static void add_total(const GPtrArray* source_lines, enum family family, GPtrArray* lines)
{
  static const struct {
    const char* prefix;
    const char* singular;
    const char* plural;
  } labels[FAMILY_COUNT] = {
      [FAMILY_HANDLE] = {"Probable leaks in your code", "unfreed MPI handle", "unfreed MPI handles"},
      [FAMILY_HEAP] = {"Probable leaks in your code", "unfreed heap block", "unfreed heap blocks"},
      [FAMILY_MESSAGE] = {"Errors in your code", "message never received", "messages never received"},
      [FAMILY_BUFFER] = {"Errors in your code", "buffer accessed in flight", "buffers accessed in flight"},
      [FAMILY_MISUSE] = {"Errors in your code", "misuse of a freed handle", "misuses of freed handles"},
      [FAMILY_MEMORY] = {"Errors in your code", "buffer that is deallocated or too small",
                         "buffers that are deallocated or too small"},
      [FAMILY_EPOCH] = {"Errors in your code", "faulty epoch", "faulty epochs"},
      [FAMILY_INVALID_FREE] = {"Errors in your code", "invalid free", "invalid frees"},
  };
  g_autoptr(GArray) ranks = per_rank_counts_new();
  uint64_t total = 0;
  uint64_t location_count = 0;
  for (guint i = 0; i < source_lines->len; i++) {
    const struct finding* finding = source_lines->pdata[i];
    if (kinds[finding->kind].family != family)
      continue;
    total += finding->count;
    location_count++;
    per_rank_counts_add_all(ranks, finding->per_rank_counts);
  }
  g_autofree char* items = format_count(total, labels[family].singular, labels[family].plural);
  g_autofree char* locations = format_count(location_count, "location", "locations");
  g_autofree char* rank_count = format_count(ranks->len, "rank", "ranks");
  if (total != 0)
    ADD_LINE(lines, "%s: %s from %s, on %s", labels[family].prefix, items, locations, rank_count);
}

bool summary_is_clean(const struct result* result)
{
  const struct merged_result* merged = result_cast_to_merge(result);
  g_autoptr(GArray) unfinished_runs = merged != nullptr ? select_runs(merged, has_unfinished_ranks) : nullptr;
  return result->is_mpi_initialized && !result_is_failure(result) && !has_unfinished_ranks(result) &&
         (unfinished_runs == nullptr || unfinished_runs->len == 0);
}

void summary_add_totals(const struct result* result, GPtrArray* lines)
{
  g_autoptr(GPtrArray) source_lines = findings_sum_by_line(result->findings);
  for (enum family family = 0; family < FAMILY_COUNT; family++)
    add_total(source_lines, family, lines);
  if (!summary_is_clean(result))
    return;
  g_autofree char* ranks = format_count((uint64_t)result->rank_count, "rank", "ranks");
  uint64_t suppressed = result_get_suppressed_count(result);
  if (suppressed != 0)
    ADD_LINE(lines, "No leaks or errors on %s, apart from %" PRIu64 " suppressed", ranks, suppressed);
  else
    ADD_LINE(lines, "No leaks or errors on %s", ranks);
}

static void add_heap_usage(const struct heap_usage* heap, GPtrArray* lines)
{
  g_autofree char* calls = format_count(heap->calls, "call", "calls");
  g_autofree char* times = format_count(heap->largest_calls, "time", "times");
  ADD_LINE(lines, "Memory Usage: the application allocated %" PRIu64 " bytes in %s", heap->bytes, calls);
  if (heap->largest_trace != nullptr && heap->largest_trace->length != 0) {
    g_autofree char* location = format_source_location(heap->largest_trace->frames);
    ADD_LINE(lines, "Largest allocation: %" PRIu64 " bytes, at %s, made %s", heap->largest, location, times);
  }
  g_autofree char* blocks = format_count(heap->unlisted_blocks, "heap block", "heap blocks");
  if (heap->unlisted_blocks != 0)
    ADD_LINE(lines, "Still reachable at exit: %s, %" PRIu64 " bytes; list them with --cfg=smpi/leaks/heap:all", blocks,
             heap->unlisted_bytes);
  g_autofree char* folded_calls = format_count(heap->folded_calls, "call", "calls");
  if (heap->folded_calls != 0)
    ADD_LINE(lines, "Shared between the ranks: %" PRIu64 " bytes more, in %s", heap->folded_bytes, folded_calls);
}

static void add_rules(const struct result* result, GPtrArray* lines)
{
  for (int is_unused_pass = 0; is_unused_pass <= 1; is_unused_pass++) {
    for (guint i = 0; i < result->rules->len; i++) {
      const struct rule* rule = result->rules->pdata[i];
      const char* file = format_path(result->rules_path);
      if (!is_unused_pass && rule->covered != 0)
        ADD_LINE(lines, "%s:%d: suppressed %" PRIu64 ": %s", file, rule->line, rule->covered, rule->text);
      else if (is_unused_pass && rule->covered == 0)
        ADD_LINE(lines, "%s:%d: unused rule: %s", file, rule->line, rule->text);
    }
  }
}

void summary_add_remarks(const struct result* result, GPtrArray* lines)
{
  const struct run_result* run = result_cast_to_run(result);
  if (run != nullptr && run->heap != nullptr && !result_is_unchecked(result))
    add_heap_usage(run->heap, lines);
  if (!result_is_unchecked(result))
    add_rules(result, lines);
  for (guint i = 0; i < result->remarks->len; i++)
    ADD_LINE(lines, "%s", (const char*)result->remarks->pdata[i]);
}

static bool is_missing_line(const struct trace* trace)
{
  return trace->length != 0 && trace->frames[0].file == nullptr;
}

bool summary_has_missing_lines(const struct result* result)
{
  bool is_missing = false;
  for (guint i = 0; i < result->findings->len; i++)
    is_missing |= is_missing_line(((const struct finding*)result->findings->pdata[i])->trace);
  for (guint i = 0; i < result->positions->len; i++)
    is_missing |= is_missing_line(((const struct rank_position*)result->positions->pdata[i])->trace);
  return is_missing && !result->has_unreadable_object;
}
