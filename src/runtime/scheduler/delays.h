/* Delays ranks in simulated time.
 *
 * A delay is a multiple, which choices.h draws, of a time unit. A pause is a sleep or a simulated computation of the
 * program. For its first few delays after any rank's pause, a rank's unit may grow to the longest pause so far, so that
 * it can fall behind the pausing rank. Each poll also takes time, more with each consecutive one that finds nothing. */
#ifndef SMPI_LEAKS_SCHEDULER_DELAYS_H
#define SMPI_LEAKS_SCHEDULER_DELAYS_H

#include <stdint.h>

/* The outcome of a poll for several requests is the maximum of their outcomes. */
enum poll_outcome : uint8_t {
  POLL_FOUND,
  POLL_EMPTY,
  POLL_MISSED /* the schedule has hidden a message or a completion */
};

void delays_init(int rank_count);
void delays_destroy(void);

/* Records a pause of the program. It may be called without delays_init. */
void delays_record_pause(double seconds);

/* Applies the delay that follows a call. After a local call, which waits for no other rank, it is never scaled to the
 * program's pauses. */
void delays_apply_after_call(int world_rank, bool is_local);

/* Delays the rank before it selects one of several messages or requests, so that more of them are available. */
void delays_apply_before_selection(int world_rank);

/* Advances the simulated time after a poll, without which a polling loop would never let other ranks run. */
void delays_apply_after_poll(int world_rank, enum poll_outcome outcome);

/* Returns the number of calls and pauses of all ranks. */
uint64_t delays_get_activity_count(void);

/* Returns the seconds for which a rank that is not blocked may leave that number unchanged. */
double delays_get_max_inactivity(void);

#endif
