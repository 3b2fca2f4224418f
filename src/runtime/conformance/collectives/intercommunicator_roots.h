/* Runs the collectives that have a root on an intercommunicator, where a member may not yet know its role (see
 * intercept/collective_roles.h).
 *
 * Such a member first tests for which roles its other arguments are valid. If both remain, a blocking call waits for
 * the other members. A non-blocking call must return, and cannot post transfers later. So the collective is deferred:
 * that member stores the data that it would send in the shared state, and saves the blocks that it would receive. All
 * later members also use the shared state, and each receiver copies its data after a barrier. */
#ifndef SMPI_LEAKS_COLLECTIVES_INTERCOMMUNICATOR_ROOTS_H
#define SMPI_LEAKS_COLLECTIVES_INTERCOMMUNICATOR_ROOTS_H

#include "runtime/conformance/collectives/collective.h"

/* The shape of `collective` has its declared role, and is valid. Returns an error code. */
int intercommunicator_roots_run_collective(struct collective* collective);

#endif
