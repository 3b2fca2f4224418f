#include "cli/launch/smpirun_wrapper.h"

#include "cli/launch/mpmd.h"
#include "cli/launch/stale_reports.h"
#include "cli/support/preload.h"
#include "cli/support/program.h"
#include "cli/support/settings.h"
#include "common/errors.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Returns the suffix of `argv` that starts with smpimain, or nullptr. */
static char** find_smpimain(char** argv)
{
  for (; *argv != nullptr; argv++) {
    if (g_str_has_suffix(*argv, "/smpimain"))
      return argv;
  }
  return nullptr;
}

bool is_smpirun_command(char** argv)
{
  return argv[0][0] != '-' && find_smpimain(argv) != nullptr;
}

static void prepare_simulation(char** smpimain_argv, const GPtrArray* settings, struct preload* preload)
{
  const char* program = smpimain_argv[1];
  if (program == nullptr || strcmp(program, "--help-coll") == 0)
    return;
  GError* error = nullptr;
  struct options options;
  if (!program_check_loadable(program, &error) || !settings_check_options(settings, &options, &error))
    fatal_error("%s", error->message);
  mpmd_reject_separator(program, smpimain_argv + 2);
  preload_add_runtimes(preload, program, environ);
  discard_stale_reports(&options, smpimain_argv, environ);
}

void smpirun_wrapper_exec_command(char** argv)
{
  GPtrArray* settings = g_ptr_array_new();
  GPtrArray* other_arguments = g_ptr_array_new();
  for (; *argv != nullptr; argv++)
    settings_partition_argument(*argv, settings, other_arguments);
  g_ptr_array_add(other_arguments, nullptr);
  argv = (char**)other_arguments->pdata;

  struct preload preload;
  preload_init(&preload);
  prepare_simulation(find_smpimain(argv), settings, &preload);
  preload_apply_to_wrapper(&preload, argv);
  char** environment = preload_apply_to_environment(&preload, g_get_environ(), settings);
  preload_destroy(&preload);
  execvpe(argv[0], argv, environment);
  fatal_error("cannot run %s: %s", argv[0], g_strerror(errno));
}
