/* The collective calls, and the collective steps that other components take.
 *
 * A call is described as the blocks that it sends and receives (intercept/collective_shape.h). On an intracommunicator,
 * SMPI's own function transfers them, with its algorithms, clock and trace (transport_algorithms.h). The calls that
 * SMPI lacks post one transfer for each block (linear_algorithms.h). Where SMPI might compute a wrong result, a call
 * takes only its time from the transfers, and its result from state that the members share (shared_result.h). */
#ifndef SMPI_LEAKS_COLLECTIVES_COLLECTIVES_H
#define SMPI_LEAKS_COLLECTIVES_COLLECTIVES_H

#include "runtime/conformance/requests/request.h"

void collectives_init(int rank_count);
void collectives_destroy(void);

/* Adds to `request` the parts of a barrier over all members of `communicator`, in both of its groups. */
void collectives_add_barrier(struct request* request, struct communicator* communicator);

/* The same without transfers: it takes no simulated time, and constant real time for each member. */
void collectives_add_arrivals(struct request* request, struct communicator* communicator);

#endif
