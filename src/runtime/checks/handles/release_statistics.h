/* Finds where the other handles from the source line of a leak were released, which indicates the code path that omits
 * the free. During the run, releases are counted by pair of creation stack and release stack. At the end, those counts
 * are summed by source line. */
#ifndef SMPI_LEAKS_HANDLES_RELEASE_STATISTICS_H
#define SMPI_LEAKS_HANDLES_RELEASE_STATISTICS_H

#include "report/model/item.h"
#include "runtime/stacktrace/stacks.h"

void release_statistics_init(void);
void release_statistics_destroy(void);

void release_statistics_record_release(stack_id creation_stack, stack_id release_stack);

/* Adds `count` leaks, at the end of the run. */
void release_statistics_record_leaks(stack_id creation_stack, uint64_t count);

/* Adds to `leak` the most frequent release of the handles from the line of `creation_stack`. All leaks must have been
 * recorded. It reads symbols, so it must run on the auxiliary stack. */
void release_statistics_annotate_leak(stack_id creation_stack, struct item* leak);

#endif
