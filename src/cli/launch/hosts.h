/* Assigns ranks to hosts. */
#ifndef SMPI_LEAKS_CLI_HOSTS_H
#define SMPI_LEAKS_CLI_HOSTS_H

#include "cli/support/launch_config.h"

/* Returns the host name of each slot, in rank order; there may be more slots than `rank_count`, which is 0 if -np is
 * absent. Returns nullptr if the hosts of the user's platform determine the assignment. An invalid host list is a fatal
 * error. */
GPtrArray* hosts_list_slots(const struct launch_config* config, int rank_count);

#endif
