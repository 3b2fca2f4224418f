/* The options of the mpiexec commands of MPICH and Open MPI that test suites use. */
#ifndef SMPI_LEAKS_CLI_MPIEXEC_OPTIONS_H
#define SMPI_LEAKS_CLI_MPIEXEC_OPTIONS_H

#include "cli/support/launch_config.h"

/* Parses the option at the start of `argv`. Returns the number of arguments consumed, or 0 for an unknown option. An
 * invalid value is a fatal error. */
int mpiexec_parse_option(struct launch_config* config, char** argv);

/* Call after the last option. Rejects a `config` whose rank count depends on hardware that is not simulated. */
void mpiexec_check_rank_count(const struct launch_config* config);

#endif
