/* The scheduler's handlers for probes, and the selection of a wildcard's sender. */
#ifndef SMPI_LEAKS_SCHEDULER_PROBES_H
#define SMPI_LEAKS_SCHEDULER_PROBES_H

#include "runtime/scheduler/scheduled_call.h"

call_handler probes_handle_probe;

/* For a receive from MPI_ANY_SOURCE: returns one of the senders with a matching message, or MPI_ANY_SOURCE if there is
 * none. */
int probes_select_source(const struct call* call);

#endif
