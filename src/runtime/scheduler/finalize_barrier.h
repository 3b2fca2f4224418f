/* Blocks each rank in MPI_Finalize until all ranks have finalized or terminated.
 *
 * SMPI aborts if a collective sends to a rank that has terminated, and the delays of a schedule must not cause that. */
#ifndef SMPI_LEAKS_SCHEDULER_FINALIZE_BARRIER_H
#define SMPI_LEAKS_SCHEDULER_FINALIZE_BARRIER_H

#include "runtime/scheduler/scheduled_call.h"

void finalize_barrier_init(int rank_count);
void finalize_barrier_destroy(void);

call_handler finalize_barrier_handle_finalize;

#endif
