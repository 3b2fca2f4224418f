#pragma GCC visibility push(default)
#include <smpi_leaks.h>
#pragma GCC visibility pop

#include "report/formats/text_report.h"
#include "report/model/finding_sums.h"
#include "report/suppressions/suppression.h"
#include "runtime/checks/handles/handle_leaks.h"
#include "runtime/checks/handles/handle_reachability.h"
#include "runtime/simgrid/log.h"
#include "runtime/stacktrace/auxiliary_stack.h"
#include "runtime/state/global_lock.h"

struct leak_query {
  smpi_leaks_mark_t mark;
  struct rank* rank;
  size_t count;
  GPtrArray* findings;
  struct verdicts verdicts;
};

smpi_leaks_mark_t smpi_leaks_mark(void)
{
  return ranks_get_current() == nullptr ? 0 : this_run.serial;
}

size_t smpi_leaks_count_since(smpi_leaks_mark_t mark)
{
  const struct rank* rank = ranks_get_current();
  global_lock_acquire();
  size_t count = rank == nullptr ? 0 : handle_leaks_collect_since(rank, mark, nullptr, nullptr);
  global_lock_release();
  return count;
}

static void collect_findings(struct leak_query* query)
{
  struct finding_set* set = finding_set_new();
  finding_set_track_newest_items(set);
  query->count = handle_leaks_collect_since(query->rank, query->mark, set, &query->verdicts);
  traces_symbolize_pending();
  g_ptr_array_extend_and_steal(query->findings, finding_set_to_list(set));
}

static void collect_and_print_findings(void* context)
{
  const struct leak_query* query = context;
  collect_findings(context);
  findings_join_variants(query->findings);
  log_ignore_root_threshold();
  g_autoptr(GPtrArray) findings_by_line = findings_sum_by_line(query->findings);
  for (guint i = 0; i < findings_by_line->len; i++)
    text_report_print_finding(findings_by_line->pdata[i]);
}

static void collect_unsuppressed_findings(void* context)
{
  struct leak_query* query = context;
  g_autoptr(GPtrArray) suppressed = g_ptr_array_new_with_free_func(finding_free);
  collect_findings(context);
  query->count -= suppression_apply_rules(this_run.rules, query->findings, suppressed);
  findings_join_variants(query->findings);
}

/* Calls `callback` with the query, under the lock and on the auxiliary stack. The caller frees `findings`. */
static struct leak_query run_query(smpi_leaks_mark_t mark, void (*callback)(void* query))
{
  struct leak_query query = {
      .mark = mark, .rank = ranks_get_current(), .findings = g_ptr_array_new_with_free_func(finding_free)};
  if (query.rank != nullptr) {
    global_lock_acquire();
    if (handle_leaks_collect_since(query.rank, mark, nullptr, nullptr) != 0)
      handle_reachability_scan_rank(&query.verdicts, query.rank->world_rank);
    auxiliary_stack_run_callback(callback, &query);
    verdicts_destroy(&query.verdicts);
    global_lock_release();
  }
  return query;
}

size_t smpi_leaks_report_since(smpi_leaks_mark_t mark)
{
  struct leak_query query = run_query(mark, collect_and_print_findings);
  g_ptr_array_unref(query.findings);
  return query.count;
}

size_t smpi_leaks_visit_since(smpi_leaks_mark_t mark, smpi_leaks_visitor_t* visit, void* context)
{
  struct leak_query query = run_query(mark, collect_unsuppressed_findings);
  g_autoptr(GPtrArray) findings_by_line = findings_sum_by_line(query.findings);
  for (guint i = 0; i < findings_by_line->len; i++) {
    const struct finding* finding = findings_by_line->pdata[i];
    const struct frame* frame = finding->trace->length == 0 ? &(struct frame){} : finding->trace->frames;
    g_autofree char* text = text_report_format_finding(finding);
    visit(frame->file, frame->line, text, context);
  }
  g_ptr_array_unref(query.findings);
  return query.count;
}

void smpi_leaks_disable(void)
{
  struct rank* rank = ranks_get_current();
  if (rank != nullptr)
    rank->disable_depth++;
}

void smpi_leaks_enable(void)
{
  struct rank* rank = ranks_get_current();
  if (rank != nullptr && rank->disable_depth > 0)
    rank->disable_depth--;
}
