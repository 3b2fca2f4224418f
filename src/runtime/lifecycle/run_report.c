#include "runtime/lifecycle/run_report.h"

#include "common/errors.h"
#include "common/options/environment.h"
#include "common/options/launch_command.h"
#include "report/formats/format.h"
#include "report/formats/report_output.h"
#include "report/formats/text_report.h"
#include "report/merge/report_collection.h"
#include "runtime/simgrid/log.h"
#include "runtime/state/ranks.h"
#include "runtime/state/run_state.h"

#include <stdlib.h>

static char* collected_path;

static void append_strings(GPtrArray* list, char** arguments)
{
  for (; *arguments != nullptr; arguments++)
    g_ptr_array_add(list, g_strdup(*arguments));
}

static void record_launch_command(struct launch* launch)
{
  const char* replay = g_getenv(ENVIRONMENT_REPLAY);
  char* directory = nullptr;
  g_auto(GStrv) arguments = nullptr;
  if (replay != nullptr && g_shell_parse_argv(replay, nullptr, &arguments, nullptr)) {
    directory = g_strdup(arguments[0]);
    append_strings(launch->argv, arguments + 1);
  } else {
    arguments = launch_command_find(&directory);
    append_strings(launch->argv, arguments);
  }
  launch->directory = directory;
  options_list_check_settings(&this_run.options, launch->settings);
}

void run_report_init(struct run_result* result, char** command)
{
  const struct options* options = &this_run.options;
  run_result_init(result);
  append_strings(result->command, command);
  result->schedule = options->schedule;
  char* directory = realpath(".", nullptr);
  result->base.directory = directory != nullptr ? directory : "/";
  format_init(result->base.directory, log_is_reproducible());
  g_array_unref(result->instances);
  result->instances = ranks.instances;
  format_set_instances(ranks.instances);
  text_report_set_printer(log_print_message);
  if (options->json != nullptr || options->collect != nullptr)
    record_launch_command(&result->launch);
  g_unsetenv(ENVIRONMENT_REPLAY);
  if (options->collect != nullptr)
    collected_path = report_collection_reserve_path(options->collect, result);
}

void run_report_write_outputs(const struct run_result* result)
{
  if (this_run.is_unchecked && !termination_kind_is_abnormal(result->base.end))
    return;
  report_output_write_file(collected_path, write_json_report, &result->base);
  if (result_is_failure(&result->base) || result_is_unchecked(&result->base) || result->base.remarks->len != 0)
    log_ignore_root_threshold();
  report_output_write_all(&result->base, &this_run.options);
  log_flush();
}

int run_report_finalize_status(const struct run_result* result, int status)
{
  return report_output_get_exit_status(&result->base, &this_run.options, status);
}
