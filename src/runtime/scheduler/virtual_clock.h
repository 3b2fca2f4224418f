/* The clock that a program reads while its computation takes no simulated time.
 *
 * A rank reads the simulated time plus an offset of its own, which grows so that a minimum interval separates two
 * readings. The interval starts above a millisecond and grows geometrically for each call stack that reads again, which
 * ends timed loops and calibrations. A poll resets it, and the offset is no simulated time, so that neither a rank's
 * own readings nor those of the others expire the timeout of a polling loop. A call that waits for other ranks
 * synchronizes the offsets, which keeps the timestamps of different ranks in causal order. */
#ifndef SMPI_LEAKS_SCHEDULER_VIRTUAL_CLOCK_H
#define SMPI_LEAKS_SCHEDULER_VIRTUAL_CLOCK_H

#include "runtime/intercept/call_table.h"

void virtual_clock_init(int rank_count);
void virtual_clock_destroy(void);

/* Whether it has been initialized. */
bool virtual_clock_is_enabled(void);

/* Returns the seconds to add to the simulated time for a reading by `world_rank` at `stack`. Other ranks may run. */
double virtual_clock_advance_offset(int world_rank, stack_id stack);

/* Whether virtual_clock_record_call has an effect for `row`. */
bool virtual_clock_observes_call(const struct call_row* row);

/* Records that a call of `world_rank` has returned. */
void virtual_clock_record_call(int world_rank, const struct call_row* row);

/* A sleep or a simulated computation counts as a poll, since a loop may wait with it for a file or a shared flag. */
void virtual_clock_record_pause(int world_rank);

#endif
