/* Builds the command line and the environment of a simulation. */
#ifndef SMPI_LEAKS_CLI_SIMULATION_BUILDER_H
#define SMPI_LEAKS_CLI_SIMULATION_BUILDER_H

#include "cli/support/launch_context.h"
#include "cli/support/simulation.h"

/* For an SMPI `program`, which need not exist yet. Runs smpirun to record its command. `slots` is the result of
 * hosts_list_slots for `rank_count`. */
struct simulation simulation_build_with_smpirun(const struct launch_context* launch, const char* program,
                                                int rank_count, const GPtrArray* slots);

/* For a `program` that satisfies program_is_simulator. */
struct simulation simulation_build_for_simulator(const struct launch_config* config, const char* program);

#endif
