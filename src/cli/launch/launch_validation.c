#include "cli/launch/launch_validation.h"

#include "cli/support/program.h"
#include "cli/support/settings.h"
#include "common/errors.h"

#include <errno.h>
#include <unistd.h>

static void check_inputs_readable(const struct launch_config* config, const char* path)
{
  if (access(path, R_OK) != 0)
    fatal_error("cannot run %s: %s", config->program, g_strerror(errno));
  for (guint i = 1; i < config->sources->len; i++) {
    const char* source = config->sources->pdata[i];
    if (access(source, R_OK) != 0)
      fatal_error("cannot compile %s: %s (if it is an argument, put '--' before it)", source, g_strerror(errno));
  }
}

static enum program_kind classify_program(const struct launch_config* config, const char* path)
{
  GError* error = nullptr;
  if (config->sources->len != 0)
    return PROGRAM_SMPI;
  if (program_is_simulator(path)) {
    if (config->rank_count != 0 || config->platform != nullptr || launch_config_is_exploration(config))
      fatal_error("%s is a simulator itself, and takes neither -np, -platform nor --explore", path);
    return PROGRAM_SIMULATOR;
  }
  if (program_is_non_mpi(path))
    return PROGRAM_NON_MPI;
  if (!program_check_loadable(path, &error))
    fatal_error("%s", error->message);
  return PROGRAM_SMPI;
}

/* Rejects a program or an option that allows only a single run. */
static void check_exploration(const struct launch_config* config, const struct options* options, enum program_kind kind)
{
  const char* option = config->schedule_count != 0 ? "--explore" : "-np with several numbers";
  if (kind == PROGRAM_NON_MPI)
    fatal_error("%s needs an SMPI program or its sources, and %s is neither", option, config->program);
  if (config->has_debugger)
    fatal_error("%s cannot be combined with a debugger: debug the replay command of a finding", option);
  if (config->schedule_count != 0 && options->schedule != 0)
    fatal_error("--explore cannot be combined with smpi/leaks/schedule");
}

enum program_kind validate_launch(const struct launch_config* config, const char* path, struct options* options,
                                  char*** wrapper_argv)
{
  GError* error = nullptr;
  check_inputs_readable(config, path);
  if ((config->build_target != nullptr && !program_check_build_target(config->build_target, &error)) ||
      !settings_check_options(config->settings, options, &error) ||
      (config->wrapper != nullptr && !g_shell_parse_argv(config->wrapper, nullptr, wrapper_argv, &error)))
    fatal_error("%s", error->message);
  enum program_kind kind = classify_program(config, path);
  if (launch_config_is_exploration(config))
    check_exploration(config, options, kind);
  return kind;
}
