/* Gives SimGrid control in a call that would otherwise make no simulated call. */
#ifndef SMPI_LEAKS_SIMGRID_ACTIVITIES_H
#define SMPI_LEAKS_SIMGRID_ACTIVITIES_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Simulates the computation that SMPI has timed since the calling rank's last MPI call, if it times any. */
void activities_simulate_computation(void);

/* Lets the other ranks that are ready run, in zero simulated time. */
void activities_yield_rank(void);

/* SimGrid 3.32 keeps a transfer that a test has completed in a list of its rank, which each later wait searches. Call
 * this after each successful test, with the calling rank's own `pending_count`, which is initially 0. It removes them
 * whenever the list has doubled, and does nothing if it does not recognize the layout of the actor. */
void activities_release_tested_transfers(size_t* pending_count);

#ifdef __cplusplus
}
#endif

#endif
