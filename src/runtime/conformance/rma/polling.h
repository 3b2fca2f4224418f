/* Lets the simulated clock advance while a rank polls a window with calls that take no time.
 *
 * A rank's one-sided calls form a sequence, which ends when simulated time passes between them or within one. A short
 * sequence takes no time, as in SMPI. After each further call the rank sleeps, for linearly growing intervals, but only
 * while something other than polling is in progress in the simulation. While its transfers keep changing their address
 * or value, the rank is probably not waiting, and sleeps rarely. */
#ifndef SMPI_LEAKS_RMA_POLLING_H
#define SMPI_LEAKS_RMA_POLLING_H

#include <stdint.h>

void polling_init(int rank_count);
void polling_destroy(void);

/* These enclose a call that a polling loop may contain. Other ranks may run in both. */
void polling_begin_call(void);
void polling_end_call(void);

/* Records a transfer of the current call. `fingerprint` depends on its target address and value. */
void polling_record_transfer(uint64_t fingerprint, bool is_remote);

#endif
