/* --explore, and -np with several numbers: runs one program many times, and merges the results. */
#ifndef SMPI_LEAKS_CLI_EXPLORATION_H
#define SMPI_LEAKS_CLI_EXPLORATION_H

#include "cli/support/launch_context.h"

/* `simulations` holds one struct simulation for each rank count. Writes the merged reports, and exits. */
[[noreturn]] void exploration_run_and_exit(const struct launch_context* launch, const GArray* simulations);

#endif
