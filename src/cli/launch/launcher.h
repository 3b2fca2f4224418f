/* Runs a program or its sources without a platform file or a hostfile from the user. */
#ifndef SMPI_LEAKS_CLI_LAUNCHER_H
#define SMPI_LEAKS_CLI_LAUNCHER_H

#include "cli/support/launch_config.h"

/* Validates `config`, builds and runs the program, and exits with its status. -wdir modifies the paths in `config`. */
[[noreturn]] void launcher_run_program(struct launch_config* config);

#endif
