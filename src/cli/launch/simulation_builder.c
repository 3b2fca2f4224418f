#include "cli/launch/simulation_builder.h"

#include "cli/launch/command_recording.h"
#include "cli/launch/default_platform.h"
#include "cli/support/argv.h"
#include "cli/support/settings.h"
#include "common/options/environment.h"

#include <string.h>
#include <unistd.h>

static char* write_hostfile(const struct workspace* workspace, int rank_count, const GPtrArray* slots)
{
  GString* lines = g_string_new(nullptr);
  for (guint i = 0; i < slots->len; i++)
    g_string_append_printf(lines, "%s\n", (char*)slots->pdata[i]);
  return workspace_write_file(workspace, g_strdup_printf(".hostfile-%d", rank_count), lines->str, (gssize)lines->len);
}

/* Returns a path of this executable that survives smpirun's field splitting and glob expansion. The link in /proc is
 * only the fallback, because under an emulator it resolves to the emulator. */
static char* get_shell_safe_executable_path()
{
  char* path = g_file_read_link("/proc/self/exe", nullptr);
  return path != nullptr && g_regex_match_simple("^[\\w/.+-]+$", path, G_REGEX_RAW, 0)
             ? path
             : g_strdup_printf("/proc/%d/exe", getpid());
}

static void record_smpirun_command(const struct launch_context* launch, const char* program, int rank_count,
                                   const GPtrArray* slots)
{
  const struct launch_config* config = launch->config;
  const struct workspace* workspace = &launch->workspace;
  const char* platform =
      config->platform != nullptr ? config->platform : default_platform_write_file(launch, rank_count, slots);
  GPtrArray* argv = g_ptr_array_new();
  ARGV_APPEND(argv, g_build_filename(SIMGRID_BIN_DIR, "smpirun", nullptr), "-quiet", "-wrapper",
              g_strconcat(get_shell_safe_executable_path(), " " RECORDING_FLAG, nullptr));
  ARGV_APPEND(argv, "-platform", platform, "-np", g_strdup_printf("%d", rank_count));
  if (slots != nullptr)
    ARGV_APPEND(argv, "-hostfile", write_hostfile(workspace, rank_count, slots));
  g_ptr_array_extend(argv, config->smpirun_options, nullptr, nullptr);
  ARGV_APPEND(argv, program);
  workspace_run_command(workspace, argv, workspace_get_environment(workspace), (struct child_options){});
}

/* Makes the module's log category print bare messages, unless the user has set a format for the root category. */
static void append_log_format(GPtrArray* argv, const struct launch_config* config)
{
  for (guint i = 0; i < config->simgrid_options->len; i++) {
    if (g_str_has_prefix(config->simgrid_options->pdata[i], "--log=root.fmt"))
      return;
  }
  ARGV_APPEND(argv, "--log=smpi_leaks.fmt:%m%n");
}

static void append_simgrid_options(GPtrArray* argv, const struct launch_config* config)
{
  ARGV_APPEND(argv, "--log=xbt_cfg.thres:warning", "--log=smpi_config.thres:warning");
  append_log_format(argv, config);
  if (config->platform == nullptr)
    ARGV_APPEND(argv, "--cfg=smpi/host-speed:" DEFAULT_PLATFORM_HOST_SPEED);
  g_ptr_array_extend(argv, config->simgrid_options, nullptr, nullptr);
}

/* Resets the variable `name`, which workspace_get_environment has changed, to the launcher's value. */
static char** restore_variable(char** environment, const char* name)
{
  const char* value = g_getenv(name);
  return value != nullptr ? g_environ_setenv(environment, name, value, TRUE) : g_environ_unsetenv(environment, name);
}

static char** export_launcher_defaults(char** environment)
{
  return g_environ_setenv(environment, ENVIRONMENT_LAUNCHER_DEFAULTS, OPTIONS_COMMAND_DEFAULTS, TRUE);
}

struct simulation simulation_build_with_smpirun(const struct launch_context* launch, const char* program,
                                                int rank_count, const GPtrArray* slots)
{
  const struct launch_config* config = launch->config;
  char** recorded_argv = nullptr;
  char** environment = nullptr;
  record_smpirun_command(launch, program, rank_count, slots);
  if (!load_recorded_command(launch->workspace.directory, &recorded_argv, &environment))
    workspace_fatal_error(&launch->workspace, "smpirun started no simulation");

  GPtrArray* argv = g_ptr_array_new();
  GPtrArray* settings = g_ptr_array_new();
  for (char** argument = recorded_argv; *argument != nullptr; argument++)
    settings_partition_argument(*argument, settings, argv);
  if (config->schedule_count != 0)
    g_ptr_array_add(settings, "smpi/leaks/virtual-clock:yes");
  g_ptr_array_extend(settings, config->settings, nullptr, nullptr);
  append_simgrid_options(argv, config);
  ARGV_APPEND(argv, "--");
  for (guint i = 0; i < config->program_arguments->len; i++) {
    const char* argument = config->program_arguments->pdata[i];
    ARGV_APPEND(argv, strcmp(argument, "--") == 0 ? ENVIRONMENT_DOUBLE_DASH : argument);
  }
  g_ptr_array_add(argv, nullptr);

  environment = restore_variable(restore_variable(environment, "TMPDIR"), "LD_PRELOAD");
  return (struct simulation){rank_count, argv, export_launcher_defaults(environment), settings};
}

struct simulation simulation_build_for_simulator(const struct launch_config* config, const char* program)
{
  GPtrArray* argv = g_ptr_array_new();
  ARGV_APPEND(argv, program);
  append_log_format(argv, config);
  g_ptr_array_extend(argv, config->simgrid_options, nullptr, nullptr);
  g_ptr_array_extend(argv, config->program_arguments, nullptr, nullptr);
  g_ptr_array_add(argv, nullptr);
  return (struct simulation){0, argv, export_launcher_defaults(g_get_environ()), config->settings};
}
