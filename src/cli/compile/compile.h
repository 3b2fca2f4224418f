/* Builds a program from the sources on the command line, with the compiler wrappers. */
#ifndef SMPI_LEAKS_CLI_COMPILE_H
#define SMPI_LEAKS_CLI_COMPILE_H

#include "cli/support/launch_config.h"
#include "cli/support/workspace.h"

/* Builds the sources of `config` as `program`, with the object files in `workspace`. Returns only if SMPI can load the
 * result. */
void compile_program(const struct launch_config* config, const struct workspace* workspace, const char* program);

#endif
