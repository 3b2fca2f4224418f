/* An MPI program that the compiler wrappers have linked executes the launcher when it is run directly. It then has one
 * rank, unless it is started by a script under another launcher, whose options it inherits. */
#ifndef SMPI_LEAKS_LAUNCH_INHERITED_OPTIONS_H
#define SMPI_LEAKS_LAUNCH_INHERITED_OPTIONS_H

#include "cli/support/launch_config.h"

/* Takes ownership of `environment`, and returns it with the options of `config` for such programs. */
char** inherited_options_export_variable(char** environment, const struct launch_config* config);

/* Executes the launcher again with the inherited options before `argv`, so that the command line suffices for a replay.
 */
[[noreturn]] void inherited_options_restart_command(char** argv);

#endif
