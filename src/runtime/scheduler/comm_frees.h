/* Synchronizes MPI_Comm_free and MPI_Comm_disconnect.
 *
 * A communicator that some members never free is a leak and not a deadlock, and only the rest of the run distinguishes
 * the two. So when all ranks are blocked, some of them in a free, the state is saved and the frees return. If the
 * missing members of all those communicators free them later, the run ends as the saved deadlock. Frees no longer wait
 * after such a stall. */
#ifndef SMPI_LEAKS_SCHEDULER_COMM_FREES_H
#define SMPI_LEAKS_SCHEDULER_COMM_FREES_H

#include "runtime/scheduler/scheduled_call.h"

void comm_frees_init(int rank_count);
void comm_frees_destroy(void);

/* `save_state` runs at most once, while all ranks are blocked. This may precede comm_frees_init. */
void comm_frees_set_stall_callback(void (*save_state)(void));

call_handler comm_frees_handle_free;

/* Whether the saved state has proved to be a deadlock. */
bool comm_frees_has_deadlock(void);

#endif
