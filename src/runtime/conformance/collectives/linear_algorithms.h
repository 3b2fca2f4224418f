/* Runs a collective as one request whose transfers are all posted at once. Each block travels directly from its sender
 * to its receiver. A reduction is computed in the shared state, and its transfers model one step to a leader and one
 * from it. */
#ifndef SMPI_LEAKS_COLLECTIVES_LINEAR_ALGORITHMS_H
#define SMPI_LEAKS_COLLECTIVES_LINEAR_ALGORITHMS_H

#include "runtime/conformance/collectives/collective.h"

/* The transfers have the tag `tag`. Returns an error code. */
int linear_algorithms_run_collective(struct collective* collective, int tag);

#endif
