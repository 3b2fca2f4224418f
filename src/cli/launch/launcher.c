#include "cli/launch/launcher.h"

#include "cli/compile/compile.h"
#include "cli/explore/exploration.h"
#include "cli/launch/hosts.h"
#include "cli/launch/launch_validation.h"
#include "cli/launch/simulation_builder.h"
#include "cli/launch/single_run.h"
#include "cli/launch/stale_reports.h"
#include "cli/support/program.h"
#include "common/errors.h"
#include "common/options/output_files.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Returns the absolute form of `path` if it names a regular file, else `path`, which may be nullptr. */
static const char* make_absolute_if_file(const char* path)
{
  return path != nullptr && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_canonicalize_filename(path, nullptr) : path;
}

/* Applies -wdir, keeps the paths in `config` valid, and returns the previous working directory. */
static char* change_working_directory(struct launch_config* config)
{
  config->program = make_absolute_if_file(config->program);
  config->platform = make_absolute_if_file(config->platform);
  config->hostfile = make_absolute_if_file(config->hostfile);
  for (guint i = 0; i < config->sources->len; i++)
    config->sources->pdata[i] = (char*)make_absolute_if_file(config->sources->pdata[i]);
  char* previous_directory = g_get_current_dir();
  if (chdir(config->working_directory) != 0)
    fatal_error("cannot run in %s: %s", config->working_directory, g_strerror(errno));
  g_setenv("PWD", g_get_current_dir(), TRUE);
  return previous_directory;
}

/* Returns the path in `workspace` of the program whose first source is `source`. */
static const char* get_compiled_path(const struct workspace* workspace, const char* source)
{
  char* name = g_path_get_basename(source);
  *strrchr(name, '.') = '\0';
  return g_build_filename(workspace->directory, name, nullptr);
}

/* Returns an array of struct simulation: `first`, and one for each further rank count of -np. */
static GArray* build_all_simulations(const struct launch_context* launch, const char* program, struct simulation first)
{
  const GArray* rank_counts = launch->config->rank_counts;
  GArray* simulations = g_array_new(FALSE, FALSE, sizeof first);
  g_array_append_val(simulations, first);
  for (guint i = 1; rank_counts != nullptr && i < rank_counts->len; i++) {
    int rank_count = g_array_index(rank_counts, int, i);
    struct simulation simulation =
        simulation_build_with_smpirun(launch, program, rank_count, hosts_list_slots(launch->config, rank_count));
    g_array_append_val(simulations, simulation);
  }
  return simulations;
}

/* `path` is the SMPI program or its first source. `slots` belong to the first rank count. */
[[noreturn]] static void run_smpi_program(struct launch_context* launch, const char* path, const GPtrArray* slots,
                                          const struct options* options)
{
  const struct launch_config* config = launch->config;
  bool has_sources = config->sources->len != 0;
  const char* program = has_sources ? get_compiled_path(&launch->workspace, path) : path;
  struct simulation simulation = simulation_build_with_smpirun(launch, program, config->rank_count, slots);
  discard_stale_reports(options, (char**)simulation.argv->pdata, simulation.environment);
  if (has_sources)
    compile_program(config, &launch->workspace, program);
  preload_init(&launch->preload);
  preload_add_runtimes(&launch->preload, program, simulation.environment);
  preload_apply_to_wrapper(&launch->preload, launch->wrapper_argv);
  if (launch_config_is_exploration(config))
    exploration_run_and_exit(launch, build_all_simulations(launch, program, simulation));
  run_single_simulation(launch, simulation);
}

void launcher_run_program(struct launch_config* config)
{
  struct launch_context launch = {.config = config};
  if (config->working_directory != nullptr)
    launch.initial_directory = change_working_directory(config);
  const char* path = config->sources->len != 0 ? config->program : program_find_path(config->program);
  struct options options;
  enum program_kind kind = validate_launch(config, path, &options, &launch.wrapper_argv);
  const GPtrArray* slots = hosts_list_slots(config, config->rank_count);

  workspace_init(&launch.workspace, config->temporary_root, config->keeps_temporaries);
  if (config->timeout_seconds != 0 && !launch_config_is_exploration(config))
    child_process_set_timeout(config->timeout_seconds);
  if (kind == PROGRAM_NON_MPI) {
    output_files_discard_reports(&options);
    run_non_mpi_program(&launch, path);
  }
  if (kind == PROGRAM_SIMULATOR) {
    output_files_discard_reports(&options);
    preload_init(&launch.preload);
    preload_apply_to_wrapper(&launch.preload, launch.wrapper_argv);
    run_single_simulation(&launch, simulation_build_for_simulator(config, path));
  }
  if (config->build_target != nullptr) {
    compile_program(config, &launch.workspace, config->build_target);
    workspace_exit_with_status(&launch.workspace, 0);
  }
  run_smpi_program(&launch, path, slots, &options);
}
