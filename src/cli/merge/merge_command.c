#include "cli/merge/merge_command.h"

#include "cli/merge/merged_reports.h"
#include "cli/support/settings.h"
#include "common/errors.h"
#include "common/options/output_files.h"
#include "report/formats/report_output.h"
#include "report/merge/merge_inputs.h"
#include "report/model/merged_result.h"

#include <string.h>

/* Lasts until the process exits. */
struct merge_config {
  GPtrArray* paths; /* null-terminated */
  struct options options;
  bool is_reproducible;
};

/* A setting that enables or disables a check has no effect on finished runs, but the report would suggest that it had.
 */
static void reject_check_settings(const GPtrArray* settings)
{
  struct options options;
  options_init(&options);
  for (guint i = 0; i < settings->len; i++)
    options_set(&options, settings->pdata[i], nullptr);
  g_clear_pointer(&options.suppressions, g_free);
  g_autoptr(GPtrArray) check_settings = g_ptr_array_new();
  options_list_check_settings(&options, check_settings);
  if (check_settings->len != 0)
    fatal_error("%s is an option of the runs, not of " MERGE_FLAG, (char*)check_settings->pdata[0]);
}

static void parse_settings(struct merge_config* config, const GPtrArray* settings)
{
  GError* error = nullptr;
  struct options* options = &config->options;
  bool is_valid = settings_parse_options(OPTIONS_COMMAND_DEFAULTS, settings, options, &error);
  g_clear_pointer(&options->collect, g_free); /* SMPI_LEAKS_OPTIONS may still hold it for the runs */
  if (!is_valid || !output_files_check_paths(options, &error))
    fatal_error("%s", error->message);
  reject_check_settings(settings);
}

static struct merge_config parse_merge_config(char** argv)
{
  struct merge_config config = {.paths = g_ptr_array_new()};
  GPtrArray* settings = g_ptr_array_new();
  GPtrArray* other_options = g_ptr_array_new();
  for (bool is_after_double_dash = false; *argv != nullptr; argv++) {
    if (is_after_double_dash || **argv != '-')
      g_ptr_array_add(config.paths, *argv);
    else if (strcmp(*argv, "--") == 0)
      is_after_double_dash = true;
    else if (g_str_has_prefix(*argv, "--log="))
      config.is_reproducible |= strcmp(*argv, "--log=no_loc") == 0;
    else if (strcmp(*argv, MERGE_FLAG) != 0)
      settings_partition_argument(*argv, settings, other_options);
  }
  if (other_options->len != 0)
    fatal_error(MERGE_FLAG " does not take '%s': see smpi-leaks --help", (char*)other_options->pdata[0]);
  if (config.paths->len == 0)
    fatal_error(MERGE_FLAG " needs a directory or a JSON report");
  g_ptr_array_add(config.paths, nullptr);
  parse_settings(&config, settings);
  return config;
}

int merge_command_run_argv(char** argv)
{
  struct merge_config config = parse_merge_config(argv);
  const struct options* options = &config.options;
  GError* error = nullptr;
  GPtrArray* rules = merge_read_suppressions(options, &error);
  if (error != nullptr)
    fatal_error("%s", error->message);

  struct merged_result merged;
  merged_result_init(&merged);
  merge_inputs_read_paths((char**)config.paths->pdata, options, &merged);
  merge_write_reports(&merged, options, rules, config.is_reproducible);
  return report_output_get_exit_status(&merged.base, options,
                                       merged_result_has_missing_runs(&merged) ? STATUS_FATAL_ERROR : 0);
}
