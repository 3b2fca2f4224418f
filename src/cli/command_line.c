#include "cli/command_line.h"

#include "cli/help.h"
#include "cli/launch/mpmd.h"
#include "cli/merge/merge_command.h"
#include "cli/mpiexec_options.h"
#include "cli/query_options.h"
#include "cli/support/argv.h"
#include "cli/support/languages.h"
#include "cli/support/settings.h"
#include "common/errors.h"
#include "common/options/environment.h"

#include <stdlib.h>
#include <string.h>

static bool parse_simgrid_option(struct launch_config* config, const char* argument)
{
  if (!g_str_has_prefix(argument, "--cfg=") && !g_str_has_prefix(argument, "--log="))
    return false;
  settings_partition_argument(argument, config->settings, config->simgrid_options);
  return true;
}

static bool parse_smpirun_flag(struct launch_config* config, const char* option)
{
  static const char* const debuggers[][2] = {
      {"-gdb", "gdb --args"}, {"-lldb", "lldb --"}, {"-vgdb", "valgrind --vgdb=yes --vgdb-error=0"}};
  for (size_t i = 0; i < G_N_ELEMENTS(debuggers); i++) {
    if (strcmp(option, debuggers[i][0]) == 0) {
      config->wrapper = debuggers[i][1];
      config->has_debugger = true;
      option = "-keep-temps";
    }
  }
  config->keeps_temporaries |= strcmp(option, "-keep-temps") == 0;
  if (!IS_ONE_OF(option, "-analyze", "-foreground", "-keep-temps", "-map", "-no-privatize", "-quiet", "-trace",
                 "-trace-grouped", "-trace-resource", "-trace-ti"))
    return false;
  g_ptr_array_add(config->smpirun_options, (char*)option);
  return true;
}

static const char* require_quantity(const char* option, const char* value)
{
  if (!g_regex_match_simple("^[0-9.]+(e[-+]?[0-9]+)?[a-zA-Z]*$", value, 0, 0))
    fatal_error("option %s: '%s' is not a number with a unit", option, value);
  return value;
}

static void parse_compiler_flags(struct launch_config* config, const char* text)
{
  g_autoptr(GError) error = nullptr;
  char** flags = nullptr;
  if (g_shell_parse_argv(text, nullptr, &flags, &error))
    argv_append_list(config->compiler_flags, (const char* const*)flags);
  else if (error->code != G_SHELL_ERROR_EMPTY_STRING)
    fatal_error("option --flags: %s", error->message);
}

static bool parse_build_option(struct launch_config* config, const char* argument)
{
  if (strcmp(argument, "--no-watch") == 0)
    config->is_watch_enabled = false;
  else if (g_str_has_prefix(argument, "--flags="))
    parse_compiler_flags(config, argument + strlen("--flags="));
  else if (g_str_has_prefix(argument, "--build="))
    config->build_target = argument + strlen("--build=");
  else if (IS_ONE_OF(argument, "--flags", "--build"))
    fatal_error("option %s needs its value after '='", argument);
  else
    return false;
  return true;
}

static void parse_smpirun_option(struct launch_config* config, const char* option, const char* value)
{
  bool is_for_tracing = IS_ONE_OF(option, "-trace-comment", "-trace-comment-file", "-trace-file");
  if (!is_for_tracing && !IS_ONE_OF(option, "-platform", "-bandwidth", "-latency", "-wrapper", "-tmpdir", "-replay"))
    fatal_error("unknown option '%s': see smpi-leaks --help and smpirun -help", option);
  if (value == nullptr)
    fatal_error("option %s needs a value", option);

  if (is_for_tracing)
    ARGV_APPEND(config->smpirun_options, option, value);
  else if (IS_ONE_OF(option, "-platform"))
    config->platform = require_readable_path(option, value);
  else if (IS_ONE_OF(option, "-bandwidth"))
    config->bandwidth = require_quantity(option, value);
  else if (IS_ONE_OF(option, "-latency"))
    config->latency = require_quantity(option, value);
  else if (IS_ONE_OF(option, "-wrapper"))
    config->wrapper = value;
  else if (IS_ONE_OF(option, "-tmpdir"))
    config->temporary_root = value;
  else
    reject_replayed_trace();
}

/* Returns the remaining arguments. */
static char** parse_options(struct launch_config* config, char** argv)
{
  const char* query_option = nullptr;
  while (*argv != nullptr && **argv == '-' && !IS_ONE_OF(*argv, "--", MERGE_FLAG, DIRECT_START_FLAG)) {
    if (is_query_option(*argv)) {
      query_option = *argv++;
      continue;
    }
    int consumed_count =
        parse_simgrid_option(config, *argv) || parse_smpirun_flag(config, *argv) || parse_build_option(config, *argv)
            ? 1
            : mpiexec_parse_option(config, argv);
    if (consumed_count == 0) {
      parse_smpirun_option(config, argv[0], argv[1]);
      consumed_count = 2;
    }
    argv += consumed_count;
  }
  if (query_option != nullptr)
    run_query_option(query_option, argv[*argv != nullptr && **argv == '-']);
  return argv;
}

static bool is_source(const char* argument)
{
  return argument != nullptr && language_detect_from_path(argument) != LANGUAGE_NONE;
}

/* Returns the arguments after the program or its sources. */
static char** parse_program(struct launch_config* config, char** argv)
{
  config->program = *argv;
  if (!is_source(*argv))
    return argv + 1;
  do
    g_ptr_array_add(config->sources, *argv++);
  while (is_source(*argv) && **argv != '-');
  return argv;
}

/* As with smpirun, SimGrid's options may follow the program. */
static void parse_program_arguments(struct launch_config* config, char** argv)
{
  bool is_after_double_dash = g_strcmp0(*argv, "--") == 0;
  /* After a single source, "--" is passed to the program, as after a binary, unless it separates two sources. */
  if (is_after_double_dash && config->sources->len != 0 && (config->sources->len > 1 || is_source(argv[1])))
    argv++;
  for (; *argv != nullptr; argv++) {
    is_after_double_dash |= strcmp(*argv, "--") == 0;
    if (is_after_double_dash || !parse_simgrid_option(config, *argv))
      ARGV_APPEND(config->program_arguments, *argv);
  }
}

/* After a program, --merge is an argument of that program. */
static bool is_merge_command(char** argv)
{
  bool is_no_program =
      strcmp(*argv, MERGE_FLAG) == 0 || g_str_has_suffix(*argv, ".json") || g_file_test(*argv, G_FILE_TEST_IS_DIR);
  return is_no_program && g_strv_contains((const char* const*)argv, MERGE_FLAG);
}

void command_line_parse_argv(struct launch_config* config, char** argv)
{
  launch_config_init(config, argv);
  if (strcmp(argv[0], "-v") == 0 && argv[1] == nullptr) /* otherwise it is mpiexec's -verbose */
    run_query_option("--version", nullptr);
  argv = parse_options(config, argv);
  mpiexec_check_rank_count(config);
  bool is_started_directly = g_strcmp0(*argv, DIRECT_START_FLAG) == 0;
  argv += is_started_directly || g_strcmp0(*argv, "--") == 0;
  if (*argv == nullptr) {
    help_print_usage_error();
    exit(STATUS_FATAL_ERROR);
  }
  if (is_started_directly) {
    config->program = argv[0];
    argv_append_list(config->program_arguments, (const char* const*)argv + 1);
    return;
  }
  config->is_merge = is_merge_command(argv);
  if (config->is_merge)
    return;
  argv = parse_program(config, argv);
  mpmd_reject_separator(config->program, argv);
  parse_program_arguments(config, argv);
  if (config->sources->len == 0 && (config->compiler_flags->len != 0 || config->build_target != nullptr))
    fatal_error("--flags and --build are for source files, and %s is not one", config->program);
}
