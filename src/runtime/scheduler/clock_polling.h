/* Ends a loop that only polls the simulated clock, which SMPI advances by 10 ns for each reading.
 *
 * A rank's consecutive readings form a series until it communicates, creates a handle or sleeps. A long series in which
 * the clock has hardly advanced is a polling loop. Each further reading then sleeps for a fraction of the time that the
 * series has lasted, so the loop passes its deadline by at most that fraction. A loop that times its own body reads at
 * two call stacks, and needs a much longer series. A stack that has polled once is recognized early on all ranks. */
#ifndef SMPI_LEAKS_SCHEDULER_CLOCK_POLLING_H
#define SMPI_LEAKS_SCHEDULER_CLOCK_POLLING_H

#include "runtime/state/call_context.h"

void clock_polling_init(int rank_count);
void clock_polling_destroy(void);

/* These bracket SMPI's reading in the call of `context`, without the global lock. Other ranks may run in the first. */
void clock_polling_begin_reading(struct call_context* context);
void clock_polling_end_reading(const struct call_context* context);

#endif
