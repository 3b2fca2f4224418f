#include "cli/launch/single_run.h"

#include "cli/launch/inherited_options.h"
#include "cli/support/argv.h"
#include "cli/support/program.h"
#include "common/errors.h"
#include "common/options/environment.h"

#include <unistd.h>

/* Returns the path of a file that the module deletes at start-up. In a nested launch, first deletes the marker of the
 * outer launcher, whose script has thus started a checked program. */
static const char* create_load_marker(const struct workspace* workspace)
{
  const char* outer_marker = g_getenv(ENVIRONMENT_LOAD_MARKER);
  if (outer_marker != nullptr)
    unlink(outer_marker);
  return workspace_write_file(workspace, ".load-marker", "", 0);
}

void run_single_simulation(const struct launch_context* launch, struct simulation simulation)
{
  const struct workspace* workspace = &launch->workspace;
  GPtrArray* argv = g_ptr_array_new();
  argv_append_list(argv, (const char* const*)launch->wrapper_argv);
  argv_append_list(argv, (const char* const*)simulation.argv->pdata);

  /* The module records the launcher's command line and working directory for the replay command, so only the child
   * stays in the directory of -wdir. */
  struct child_options options = {};
  char* working_directory = g_get_current_dir();
  if (launch->initial_directory != nullptr && chdir(launch->initial_directory) == 0)
    options.directory = working_directory;
  const char* marker = create_load_marker(workspace);
  char** environment = preload_apply_to_environment(&launch->preload, simulation.environment, simulation.settings);
  workspace_run_command(workspace, argv, g_environ_setenv(environment, ENVIRONMENT_LOAD_MARKER, marker, TRUE), options);
  const char* executable = argv->pdata[0];
  if (access(marker, F_OK) == 0 && (launch->wrapper_argv != nullptr || program_is_simulator(executable)))
    workspace_fatal_error(workspace, "nothing was checked: %s ran no simulation with the module", executable);
  workspace_exit_with_status(workspace, 0);
}

void run_non_mpi_program(const struct launch_context* launch, const char* program)
{
  GPtrArray* argv = g_ptr_array_new();
  ARGV_APPEND(argv, program);
  g_ptr_array_extend(argv, launch->config->program_arguments, nullptr, nullptr);
  const char* marker = create_load_marker(&launch->workspace);
  char** environment = g_environ_setenv(g_get_environ(), ENVIRONMENT_LOAD_MARKER, marker, TRUE);
  environment = inherited_options_export_variable(environment, launch->config);
  int status = workspace_try_command(&launch->workspace, argv, environment, (struct child_options){});
  if (access(marker, F_OK) == 0)
    print_error("nothing was checked: %s is not an SMPI program and did not start one", launch->config->program);
  workspace_exit_with_status(&launch->workspace, status);
}
