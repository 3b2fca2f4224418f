/* The built-in platform: hosts of 1 Gflop/s on one switch, each with a disk for smpi/leaks/io:simulated. */
#ifndef SMPI_LEAKS_CLI_DEFAULT_PLATFORM_H
#define SMPI_LEAKS_CLI_DEFAULT_PLATFORM_H

#include "cli/support/launch_context.h"

#define DEFAULT_PLATFORM_HOST_SPEED "1Gf"

/* Writes the platform for `rank_count` into the workspace, and returns its path. `slots` may repeat a host name. */
char* default_platform_write_file(const struct launch_context* launch, int rank_count, const GPtrArray* slots);

#endif
