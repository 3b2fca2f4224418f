/* Runs a collective through SMPI's function of the same name, with transport handles and staged blocks. The request
 * of a non-blocking one becomes a part of the module's. */
#ifndef SMPI_LEAKS_COLLECTIVES_TRANSPORT_ALGORITHMS_H
#define SMPI_LEAKS_COLLECTIVES_TRANSPORT_ALGORITHMS_H

#include "runtime/conformance/collectives/collective.h"

/* `collective` is a barrier, or is on an intracommunicator. Returns an error code. */
int transport_algorithms_run_collective(struct collective* collective);

#endif
