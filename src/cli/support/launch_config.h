/* The parsed command line of the launcher. A number is 0, and a string nullptr, if its option is absent and has no
 * default. */
#ifndef SMPI_LEAKS_CLI_LAUNCH_CONFIG_H
#define SMPI_LEAKS_CLI_LAUNCH_CONFIG_H

#include <glib.h>

struct launch_config {
  char** argv;   /* the launcher's arguments, without its name */
  bool is_merge; /* if true, the other members are not meaningful */

  const char* program; /* as given, or the first source */
  GPtrArray* sources;
  GPtrArray* compiler_flags;
  bool is_watch_enabled;
  const char* build_target; /* if set, the sources are built and not run */

  GPtrArray* program_arguments;
  GPtrArray* settings;        /* the module's */
  GPtrArray* simgrid_options; /* --cfg and --log */
  GPtrArray* smpirun_options;

  GArray* rank_counts;              /* int, ascending, if -np has a list or a range; else nullptr */
  GPtrArray* exploration_arguments; /* the elements of `argv` that form -np and --explore, compared by address */
  int schedule_count;
  int rank_count; /* the first of `rank_counts`, if that is set */
  int ranks_per_host;
  int timeout_seconds;
  const char* hardware_option; /* an option that derives the rank count from sockets or cores */
  const char* platform;
  const char* host_list; /* separated by commas */
  const char* hostfile;
  const char* bandwidth;
  const char* latency;
  const char* wrapper;
  const char* working_directory;
  const char* temporary_root;
  bool keeps_temporaries;
  bool has_debugger;
};

/* Sets the defaults, and stores `argv` without parsing it. */
void launch_config_init(struct launch_config* config, char** argv);

/* Whether `config` specifies several runs and a merged report. */
static inline bool launch_config_is_exploration(const struct launch_config* config)
{
  return config->schedule_count != 0 || config->rank_counts != nullptr;
}

/* Returns `path`, the value of `option`. An unreadable path is a fatal error. */
const char* require_readable_path(const char* option, const char* path);

#endif
