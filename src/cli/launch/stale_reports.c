#include "cli/launch/stale_reports.h"

#include "cli/support/preload.h"
#include "common/options/output_files.h"

#include <string.h>
#include <sys/resource.h>

/* Whether `argv` has an option that the module rejects at start-up. */
static bool has_unsupported_option(char** argv)
{
  bool is_parallel = false;
  for (char** argument = argv; *argument != nullptr && strcmp(*argument, "--") != 0; argument++) {
    if (g_str_has_prefix(*argument, "--cfg=smpi/replay:"))
      return true;
    if (g_str_has_prefix(*argument, "--cfg=contexts/nthreads:"))
      is_parallel = g_ascii_strtoll(strchr(*argument, ':') + 1, nullptr, 0) != 1;
  }
  return is_parallel;
}

static void disable_core_dump([[maybe_unused]] gpointer context)
{
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

/* With --version, SimGrid parses its options and exits. It may need smpirun's LD_LIBRARY_PATH to load. */
static bool has_invalid_simgrid_option(char** argv, char** simulation_environment)
{
  g_autoptr(GPtrArray) probe_argv = g_ptr_array_new();
  g_ptr_array_add(probe_argv, argv[0]);
  g_ptr_array_add(probe_argv, argv[1]);
  g_ptr_array_add(probe_argv, "--log=no_loc"); /* suppresses the backtrace */
  for (char** argument = argv; *argument != nullptr && strcmp(*argument, "--") != 0; argument++) {
    if (g_str_has_prefix(*argument, "--cfg="))
      g_ptr_array_add(probe_argv, *argument);
  }
  g_ptr_array_add(probe_argv, "--version");
  g_ptr_array_add(probe_argv, nullptr);
  g_auto(GStrv) environment = preload_remove_sanitizers(g_strdupv(simulation_environment));
  int status = 0;
  return g_spawn_sync(nullptr, (char**)probe_argv->pdata, environment,
                      G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, disable_core_dump, nullptr, nullptr,
                      nullptr, &status, nullptr) &&
         status != 0;
}

void discard_stale_reports(const struct options* options, char** argv, char** environment)
{
  if (output_files_has_old_report(options) && !has_unsupported_option(argv) &&
      !has_invalid_simgrid_option(argv, environment))
    output_files_discard_reports(options);
}
