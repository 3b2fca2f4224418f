#include "runtime/state/run_state.h"

#include "report/formats/text_report.h"
#include "report/suppressions/rule_matcher.h"
#include "report/suppressions/suppression.h"
#include "runtime/simgrid/log.h"
#include "runtime/stacktrace/auxiliary_stack.h"

struct run_state this_run;

void run_state_init(void)
{
  this_run.findings = finding_set_new();
  if (this_run.rules->len != 0)
    finding_set_track_newest_items(this_run.findings);
}

void run_state_destroy(void)
{
  if (this_run.findings != nullptr)
    g_ptr_array_unref(finding_set_to_list(g_steal_pointer(&this_run.findings)));
  g_clear_pointer(&this_run.matcher, rule_matcher_free);
  this_run.serial = 0;
}

struct finding* run_state_add_finding(enum kind kind, stack_id stack, const struct item* item, uint64_t count)
{
  return finding_set_add_item(this_run.findings, kind, traces_get(stack), item, count);
}

static void print_finding(void* context)
{
  struct finding* finding = context;
  if (this_run.matcher == nullptr)
    this_run.matcher = rule_matcher_new(this_run.rules);
  traces_symbolize_pending();
  finding->is_printed = !suppression_is_covered(this_run.matcher, finding);
  if (!finding->is_printed)
    return;
  log_ignore_root_threshold();
  text_report_print_finding(finding);
  log_flush();
}

void run_state_add_and_print_finding(enum kind kind, stack_id stack, const struct item* item)
{
  struct finding* finding = run_state_add_finding(kind, stack, item, 1);
  if (finding->count == 1 && !this_run.is_unchecked)
    auxiliary_stack_run_callback(print_finding, finding);
}

static void print_limit_violation(void* violation)
{
  traces_symbolize_pending();
  log_ignore_root_threshold();
  text_report_print_limit_violation(violation);
}

void run_state_print_limit_violation(const struct limit_violation* violation)
{
  if (!this_run.is_unchecked)
    auxiliary_stack_run_callback(print_limit_violation, (void*)violation);
}
