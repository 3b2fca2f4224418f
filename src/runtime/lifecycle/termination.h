/* Produces one report and the exit status, however the run terminates.
 *
 * The end of the simulation, a deadlock, MPI_Abort, the exit functions and fatal signals each create a struct
 * termination_info. The first of them runs the final MPI checks. An abnormal termination is then reported at once. A
 * normal one is reported when SimGrid's library is finalized, after the static destructors, which may still free heap
 * blocks or fail. All of this runs under the table lock and on a spare stack. */
#ifndef SMPI_LEAKS_LIFECYCLE_TERMINATION_H
#define SMPI_LEAKS_LIFECYCLE_TERMINATION_H

#include "runtime/lifecycle/termination_info.h"

/* Appends to `hooks`, and registers the exit handlers and SimGrid's callbacks, which cannot be removed. `command` is
 * the program's argv. */
void termination_init(GArray* hooks, char** command);

/* Describes a termination by the calling thread, whose registers are `registers`. */
struct termination_info termination_create_info(enum termination_reason reason, const char* cause,
                                                struct registers registers);

/* Reports a signal that is about to kill the process. The table lock stays held, so other threads cannot enter the
 * module. */
void termination_report_signal(const struct termination_info* signal);

/* Returns false in a child that the program forked, which writes no report. */
bool termination_is_original_process(void);

/* Whether this thread is writing the report. */
bool termination_is_reporting(void);

#endif
