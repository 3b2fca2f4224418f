/* The pipeline stage that runs the program on the schedule that the options select.
 *
 * On a schedule above 0, each class of calls has a handler that makes one of the choices that MPI leaves open: whether
 * a send is buffered, whether a collective synchronizes, which sender a wildcard matches, and when a poll succeeds. A
 * random delay follows the call. On schedule 0 the timing is SMPI's, and there are handlers only for the calls that the
 * virtual clock observes, if that is enabled. */
#ifndef SMPI_LEAKS_SCHEDULER_SCHEDULER_H
#define SMPI_LEAKS_SCHEDULER_SCHEDULER_H

#include "report/model/run_result.h"

/* Call after the options are read, and before anything depends on SimGrid's settings. */
void scheduler_configure(void);

/* Appends to `hooks` those for the functions that are not in the call table. */
void scheduler_add_hooks(GArray* hooks);

/* Initializes the components and installs the handlers. */
void scheduler_init(int rank_count);

/* Reverts scheduler_init and the generator that scheduler_configure has seeded. */
void scheduler_destroy(void);

/* Adds the scheduler's diagnostics to `result`, whose `end` must be set. */
void scheduler_report(struct run_result* result);

#endif
