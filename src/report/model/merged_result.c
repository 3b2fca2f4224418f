#include "report/model/merged_result.h"

#include "report/model/finding_sums.h"
#include "report/model/fingerprints.h"

void merged_result_init(struct merged_result* merged)
{
  result_init(&merged->base);
  merged->base.is_merge = true;
  merged->runs = g_ptr_array_new_with_free_func(run_result_free);
  merged->unreadable = g_ptr_array_new();
  merged->unchecked_runs = g_ptr_array_new();
}

void merged_result_destroy(struct merged_result* merged)
{
  result_destroy(&merged->base);
  g_ptr_array_unref(merged->runs);
  g_ptr_array_unref(merged->unreadable);
  g_ptr_array_unref(merged->unchecked_runs);
}

void result_free(struct result* result)
{
  if (result->is_merge)
    merged_result_destroy((struct merged_result*)result);
  else
    run_result_destroy((struct run_result*)result);
  g_free(result);
}

const char* merged_result_get_replay_command(const struct merged_result* merged, const struct finding* finding)
{
  return ((const struct run_result*)merged->runs->pdata[finding->run_index])->replay;
}

bool merged_result_has_missing_runs(const struct merged_result* merged)
{
  return merged->unreadable->len != 0 || merged->unchecked_runs->len != 0;
}

static void collect_run_findings(GPtrArray* all_findings, const GPtrArray* findings, guint run_index)
{
  for (guint i = 0; i < findings->len; i++) {
    struct finding* finding = findings->pdata[i];
    finding->run_index = run_index;
    finding->is_printed = false;
    g_ptr_array_add(all_findings, finding);
  }
}

static void aggregate_findings(struct merged_result* merged)
{
  g_autoptr(GPtrArray) findings = g_ptr_array_new();
  g_autoptr(GPtrArray) suppressed = g_ptr_array_new();
  uint64_t suppressed_count = 0;
  for (guint i = 0; i < merged->runs->len; i++) {
    const struct run_result* run = merged->runs->pdata[i];
    collect_run_findings(findings, run->base.findings, i);
    collect_run_findings(suppressed, run->base.suppressed_findings, i);
    suppressed_count += result_get_suppressed_count(&run->base);
  }
  g_ptr_array_extend_and_steal(merged->base.findings, findings_sum_by_stack(findings));
  g_ptr_array_extend_and_steal(merged->base.suppressed_findings, findings_sum_by_stack(suppressed));
  /* A sum has the count of only one of its runs. */
  merged->base.unlisted_suppressed_count = suppressed_count - result_get_suppressed_count(&merged->base);
  fingerprints_assign(merged->base.findings);
}

/* Keeps each distinct remark, and one limit violation for each source line. */
static void aggregate_warnings(struct merged_result* merged)
{
  g_autoptr(GHashTable) seen_remarks = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) violation_by_source = g_hash_table_new(nullptr, nullptr);
  g_autoptr(GPtrArray) sources = g_ptr_array_new();
  for (guint i = 0; i < merged->runs->len; i++) {
    const struct run_result* run = merged->runs->pdata[i];
    merged->base.has_unreadable_object |= run->base.has_unreadable_object;
    for (guint j = 0; j < run->base.remarks->len; j++) {
      if (g_hash_table_add(seen_remarks, run->base.remarks->pdata[j]))
        g_ptr_array_add(merged->base.remarks, run->base.remarks->pdata[j]);
    }
    for (guint j = 0; j < run->base.limit_violations->len; j++) {
      struct limit_violation* violation = run->base.limit_violations->pdata[j];
      g_ptr_array_add(sources, violation->largest_source);
      g_hash_table_insert(violation_by_source, violation->largest_source, violation);
    }
  }
  g_autoptr(GPtrArray) lines = findings_sum_by_line(sources);
  for (guint i = 0; i < lines->len; i++)
    g_ptr_array_add(merged->base.limit_violations,
                    g_hash_table_lookup(violation_by_source, ((struct finding*)lines->pdata[i])->parts->pdata[0]));
}

static void copy_termination(struct merged_result* merged, const struct run_result* run)
{
  merged->base.end = run->base.end;
  merged->base.cause = run->base.cause;
  merged->base.error_class = run->base.error_class;
  merged->base.reason = run->base.reason;
  g_ptr_array_unref(merged->base.unsupported_calls);
  merged->base.unsupported_calls = g_ptr_array_ref(run->base.unsupported_calls);
  g_ptr_array_unref(merged->base.positions);
  merged->base.positions = g_ptr_array_ref(run->base.positions);
  g_array_unref(merged->base.dependencies);
  merged->base.dependencies = g_array_ref(run->base.dependencies);
}

static void aggregate_terminations(struct merged_result* merged)
{
  merged->base.is_watched = true;
  for (guint i = 0; i < merged->runs->len; i++) {
    const struct run_result* run = merged->runs->pdata[i];
    if (merged->base.exit_status == 0)
      merged->base.exit_status = run->base.exit_status;
    if (result_is_unchecked(&run->base))
      continue;
    merged->base.is_mpi_initialized |= run->base.is_mpi_initialized;
    merged->base.is_watched &= run->base.is_watched;
    merged->base.rank_count = MAX(merged->base.rank_count, run->base.rank_count);
    if (merged->base.end == END_FINALIZED && result_has_failed_termination(&run->base))
      copy_termination(merged, run);
  }
  merged->base.is_watched &= merged->base.is_mpi_initialized;
  if (merged->base.end == END_FINALIZED && merged->unreadable->len != 0) {
    merged->base.end = END_INTERRUPTED; /* so that a script that reads only `end` and `findings` detects it */
    merged->base.cause = "unreadable report";
    merged->base.reason = merged->unreadable->pdata[0];
  } else if (merged->base.end == END_FINALIZED && merged->unchecked_runs->len != 0) {
    merged->base.end = END_INTERRUPTED;
    merged->base.cause = "not checked";
    merged->base.reason = merged->unchecked_runs->pdata[0];
  } else if (merged->base.end == END_FINALIZED && !merged->base.is_mpi_initialized) {
    merged->base.end = END_NO_FINALIZE;
  }
}

void merged_result_aggregate_runs(struct merged_result* merged)
{
  aggregate_findings(merged);
  aggregate_warnings(merged);
  aggregate_terminations(merged);
}
