#include "cli/merge/merged_reports.h"

#include "cli/merge/replay_command.h"
#include "common/options/output_files.h"
#include "report/formats/format.h"
#include "report/formats/report_output.h"
#include "report/formats/text_report.h"
#include "report/merge/merge_suppression.h"
#include "report/suppressions/rules.h"

#include <stdlib.h>

static void print_message(const char* text)
{
  fprintf(stderr, "%s\n", text);
}

GPtrArray* merge_read_suppressions(const struct options* options, GError** error)
{
  return options->suppressions == nullptr ? nullptr : rules_read_file(options->suppressions, error);
}

void merge_write_reports(struct merged_result* merged, const struct options* options, GPtrArray* rules,
                         bool is_reproducible)
{
  output_files_discard_reports(options);
  for (guint i = 0; i < merged->runs->len; i++) {
    struct run_result* run = merged->runs->pdata[i];
    run->replay = run->replay != nullptr ? run->replay : format_replay_command(run);
  }
  merged->base.rules_path = options->suppressions;
  if (rules != nullptr)
    merge_suppression_apply_rules(merged, rules);
  merged_result_aggregate_runs(merged);

  char* directory = realpath(".", nullptr);
  merged->base.directory = directory != nullptr ? directory : "/";
  format_init(merged->base.directory, is_reproducible);
  text_report_set_printer(print_message);
  report_output_write_all(&merged->base, options);
}
