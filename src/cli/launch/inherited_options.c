#include "cli/launch/inherited_options.h"

#include "cli/support/argv.h"
#include "cli/support/settings.h"
#include "common/errors.h"

#include <errno.h>
#include <unistd.h>

#define INHERITED_OPTIONS "SMPI_LEAKS_INHERITED"

char** inherited_options_export_variable(char** environment, const struct launch_config* config)
{
  GPtrArray* argv = g_ptr_array_copy(config->smpirun_options, nullptr, nullptr);
  g_ptr_array_extend(argv, config->simgrid_options, nullptr, nullptr);
  for (guint i = 0; i < config->settings->len; i++)
    ARGV_APPEND(argv, g_strconcat("--cfg=", config->settings->pdata[i], nullptr));
  const char* options[][2] = {
      {"-np", config->rank_count != 0 ? g_strdup_printf("%d", config->rank_count) : nullptr},
      {"-ppn", config->ranks_per_host != 0 ? g_strdup_printf("%d", config->ranks_per_host) : nullptr},
      {"-platform", config->platform != nullptr ? g_canonicalize_filename(config->platform, nullptr) : nullptr},
      {"-hostfile", config->hostfile != nullptr ? g_canonicalize_filename(config->hostfile, nullptr) : nullptr},
      {"-host", config->host_list},
      {"-bandwidth", config->bandwidth},
      {"-latency", config->latency},
      {"-wrapper", config->wrapper}};
  for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
    if (options[i][1] != nullptr)
      ARGV_APPEND(argv, options[i][0], options[i][1]);
  }
  return g_environ_setenv(environment, INHERITED_OPTIONS, settings_join_quoted(argv), TRUE);
}

void inherited_options_restart_command(char** argv)
{
  GError* error = nullptr;
  char** options = nullptr;
  const char* inherited = g_getenv(INHERITED_OPTIONS);
  if (!g_shell_parse_argv(inherited != nullptr ? inherited : "-np 1", nullptr, &options, &error))
    fatal_error(INHERITED_OPTIONS ": %s", error->message);
  g_unsetenv(INHERITED_OPTIONS);
  GPtrArray* new_argv = g_ptr_array_new();
  ARGV_APPEND(new_argv, g_file_read_link("/proc/self/exe", nullptr));
  argv_append_list(new_argv, (const char* const*)options);
  argv_append_list(new_argv, (const char* const*)argv);
  g_ptr_array_add(new_argv, nullptr);
  execv(new_argv->pdata[0], (char**)new_argv->pdata);
  fatal_error("cannot restart the launcher: %s", g_strerror(errno));
}
