#include "cli/explore/exploration.h"

#include "cli/explore/run_pool.h"
#include "cli/merge/merged_reports.h"
#include "cli/support/settings.h"
#include "common/errors.h"
#include "common/options/inherited_files.h"
#include "report/formats/format_run.h"
#include "report/formats/report_output.h"
#include "report/merge/report_collection.h"
#include "report/model/merged_result.h"

#include <sys/wait.h>

static bool has_failed_run(const struct merged_result* merged)
{
  for (guint i = 0; i < merged->runs->len; i++) {
    const struct run_result* run = merged->runs->pdata[i];
    if (result_is_failure(&run->base))
      return true;
  }
  return false;
}

void exploration_run_and_exit(const struct launch_context* launch, const GArray* simulations)
{
  const struct launch_config* config = launch->config;
  struct exploration exploration = {launch, simulations};
  struct options* options = &exploration.options;
  GError* error = nullptr;
  const GPtrArray* settings = g_array_index(simulations, struct simulation, 0).settings;
  GPtrArray* rules = settings_parse_options(OPTIONS_COMMAND_DEFAULTS, settings, options, &error)
                         ? merge_read_suppressions(options, &error)
                         : nullptr;
  if (error != nullptr)
    workspace_fatal_error(&launch->workspace, "%s", error->message);

  exploration.inherited_files = inherited_files_list(&exploration.inherits_writable_file);
  struct merged_result merged;
  merged_result_init(&merged);
  run_pool_execute_runs(&exploration, &merged);
  merge_write_reports(&merged, options, rules,
                      g_ptr_array_find_with_equal_func(config->simgrid_options, "--log=no_loc", g_str_equal, nullptr));
  if (options->collect != nullptr && merged.runs->len != 0)
    report_output_write_file(report_collection_reserve_path(options->collect, merged.runs->pdata[0]), write_json_report,
                             &merged.base);
  bool has_fault = has_failed_run(&merged);
  if (has_fault && options->list_leaks != 0)
    fputs("HINT: to replay a run under gdb, put -gdb after smpi-leaks\n", stderr);
  bool is_only_unchecked = !has_fault && merged.unchecked_runs->len != 0;
  int exit_code = report_output_get_exit_status(&merged.base, options,
                                                is_only_unchecked ? STATUS_FATAL_ERROR : merged.base.exit_status);
  int pending_signal = child_process_get_pending_signal();
  workspace_exit_with_status(&launch->workspace,
                             pending_signal != 0 ? pending_signal : W_EXITCODE((uint8_t)exit_code, 0));
}
