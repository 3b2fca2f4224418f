/* Excludes the module's long operations from the computation time that SMPI charges to the simulated clock.
 *
 * SimGrid's clock_gettime is rebound to a function that subtracts the paused time from the thread's CPU time.
 * smpi_bench_end cannot be used for this: it yields to other ranks, and aborts inside an SMPI_SAMPLE block. */
#ifndef SMPI_LEAKS_SIMGRID_COMPUTATION_TIMER_H
#define SMPI_LEAKS_SIMGRID_COMPUTATION_TIMER_H

#include <stdint.h>
#include <time.h>

/* Pauses may be nested. */
void computation_timer_pause(void);
void computation_timer_resume(void);

/* Adds `nanoseconds` to the computation time that SimGrid measures for the running rank. */
void computation_timer_add_time(int64_t nanoseconds);

/* Replaces clock_gettime inside SimGrid. Returns the thread's CPU time minus the pauses. */
int computation_timer_clock_gettime(clockid_t clock, struct timespec* time);

#endif
