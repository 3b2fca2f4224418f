/* Determines the cause of a termination from the stack, a fatal MPI error, SimGrid's log and glibc's abort message. */
#ifndef SMPI_LEAKS_LIFECYCLE_TERMINATION_CAUSE_H
#define SMPI_LEAKS_LIFECYCLE_TERMINATION_CAUSE_H

#include "runtime/lifecycle/termination_info.h"

/* Records that `signal` is being delivered to a handler of the program, which is called from the function with the
 * frame pointer `frame`. If the run terminates before that function returns, the signal is the cause. Allocates
 * nothing. */
void termination_cause_record_handler(const struct termination_info* signal, const uintptr_t* frame);

/* Whether the stack at `registers` contains such a handler, for a signal that the code of `world_rank` caused. */
bool termination_cause_is_handling_crash(int world_rank, struct registers registers);

/* Whether the stack at `registers` is inside Fortran's STOP statement or EXIT intrinsic. */
bool termination_cause_is_fortran_stop(struct registers registers);

/* Refines the reason, cause and rank of `info`, and adds the error class and the explanation. */
void termination_cause_diagnose(struct termination_info* info);

#endif
