/* A bump allocator for the report after a signal, when malloc may be corrupt, locked, interrupted or exhausted.
 *
 * Address space is reserved at start-up, and released to make an arena possible under RLIMIT_AS. The allocation
 * functions of every loaded object are then rebound to the arena, which cannot be undone. */
#ifndef SMPI_LEAKS_LIFECYCLE_EMERGENCY_HEAP_H
#define SMPI_LEAKS_LIFECYCLE_EMERGENCY_HEAP_H

/* Reserves the address space. */
void emergency_heap_init(void);

/* After this call the whole process allocates from the arena, and free does nothing. */
void emergency_heap_replace_malloc(void);

#endif
