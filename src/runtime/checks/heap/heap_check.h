/* The heap check. It records each allocation of the application with its complete stack, sums the allocated sizes, and
 * reports the blocks that remain at the end: the lost ones, or all. */
#ifndef SMPI_LEAKS_HEAP_HEAP_CHECK_H
#define SMPI_LEAKS_HEAP_HEAP_CHECK_H

#include "runtime/state/call_context.h"

/* Resets the usage statistics. They own no memory, so there is nothing to destroy. */
void heap_check_init(void);

/* Records the block of `size` bytes at `start`. `is_folded` is true if SMPI shares its pages among the ranks. */
void heap_check_record_allocation(struct call_context* context, void* start, size_t size, bool is_folded);

/* Adds a finding for each remaining block of a rank that satisfies `is_checked`, counts those of the other ranks in
 * `result->unchecked_counts`, and sets `result->heap`. Does nothing unless the option `heap` is set. */
void heap_check_report(struct run_result* result, rank_predicate* is_checked);

#endif
