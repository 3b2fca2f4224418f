/* The state of one launch. launcher_run_program owns it, and passes it to each step. It lasts until the process
 * exits. */
#ifndef SMPI_LEAKS_CLI_LAUNCH_CONTEXT_H
#define SMPI_LEAKS_CLI_LAUNCH_CONTEXT_H

#include "cli/support/launch_config.h"
#include "cli/support/preload.h"
#include "cli/support/workspace.h"

struct launch_context {
  const struct launch_config* config;
  char** wrapper_argv;     /* the value of -wrapper, split into arguments; or nullptr */
  char* initial_directory; /* the working directory before -wdir was applied; nullptr without -wdir */
  struct workspace workspace;
  struct preload preload; /* initialised only if a simulation runs */
};

#endif
