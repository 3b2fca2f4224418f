/* Runs the checks that need the end of the run.
 *
 * Each rank is first classified by whether it has left main and whether it has finalized. Leaks and lost messages are
 * findings only for ranks that finished normally; for the others the leak check is skipped. Heap blocks are checked in
 * a second step, after the static destructors. */
#ifndef SMPI_LEAKS_LIFECYCLE_FINAL_CHECKS_H
#define SMPI_LEAKS_LIFECYCLE_FINAL_CHECKS_H

#include "runtime/lifecycle/termination_info.h"

/* Stops checking MPI calls, and checks the remaining handles, messages and buffers. */
void final_checks_check_mpi(const struct termination_info* info, struct run_result* result);

/* Checks the heap, whose blocks count as leaks only if `destructors_ran`, and symbolises all findings. */
void final_checks_check_heap(struct run_result* result, bool destructors_ran);

/* Records a failure after final_checks_check_mpi, as in a static destructor. Only the termination fields of `result`
 * change. */
void final_checks_record_late_failure(const struct termination_info* info, struct run_result* result);

/* Saves the positions of the blocked ranks. They are reported if the scheduler later finds that this stall was a
 * deadlock. */
void final_checks_save_stall(void* unused_context);

/* Determines what the calling rank can still reach, now that it ends. It must run on that rank's stack. */
void final_checks_scan_current_rank(void);

#endif
