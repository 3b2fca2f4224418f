/* All roots of one rank. Another rank's memory, the module's tables and dead frames are none. */
#ifndef SMPI_LEAKS_REACHABILITY_RANK_ROOTS_H
#define SMPI_LEAKS_REACHABILITY_RANK_ROOTS_H

#include "runtime/checks/reachability/root.h"

/* Calls `scan` on the auxiliary stack with the roots of `world_rank`, which must be the calling rank: its statics, its
 * thread-local storage, and the variables of `frames`, which are its live frames. The caller holds the global lock. */
void rank_roots_run_scan(int world_rank, void (*scan)(int world_rank, GArray* roots, GArray* frames, void* context),
                         void* context);

#endif
