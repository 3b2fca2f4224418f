/* The calls that start and end MPI on a rank, and those on errors, attributes, names, info objects and memory. */
#ifndef SMPI_LEAKS_ENVIRONMENT_ENVIRONMENT_H
#define SMPI_LEAKS_ENVIRONMENT_ENVIRONMENT_H

#include "runtime/state/ranks.h"

void environment_init(int rank_count);
void environment_destroy(void);

/* `callback` runs as each rank in its MPI_Finalize, after the attributes' callbacks and before SMPI is finalized. The
 * callbacks run in the reverse order of their addition. */
void environment_add_finalize_callback(void (*callback)(void));

/* Implements MPI_Init_thread, also for an actor of a custom simulator, which then becomes a rank. `provided_level` may
 * be nullptr. */
int environment_init_rank(int required_level, int* provided_level);

int environment_get_thread_level(const struct rank* rank);

#endif
