/* Runs one child process to completion, verifies that it has loaded the module, and exits with its status. */
#ifndef SMPI_LEAKS_CLI_SINGLE_RUN_H
#define SMPI_LEAKS_CLI_SINGLE_RUN_H

#include "cli/support/launch_context.h"
#include "cli/support/simulation.h"

/* Takes ownership of the environment of `simulation`. */
[[noreturn]] void run_single_simulation(const struct launch_context* launch, struct simulation simulation);

/* Runs `program` once, outside SimGrid. It may start an MPI program itself, as libtool's wrapper scripts do. */
[[noreturn]] void run_non_mpi_program(const struct launch_context* launch, const char* program);

#endif
