/* Determines which of the leak-checked heap blocks are lost, by the rules of LeakSanitizer.
 *
 * A rank is scanned when it has run its exit handlers. A block is lost unless a chain of pointers, which may be
 * interior ones, leads to it from a root of its rank. It is lost indirectly if another lost block points to it. All
 * functions do nothing unless the option `heap` is set, and their caller holds the global lock. */
#ifndef SMPI_LEAKS_HEAP_HEAP_REACHABILITY_H
#define SMPI_LEAKS_HEAP_HEAP_REACHABILITY_H

#include "report/model/item.h"
#include "runtime/state/ranks.h"

void heap_reachability_destroy(void);

/* Copies the variables of the calling rank's Fortran main program, which remain roots after that has returned. */
void heap_reachability_save_program_variables(int world_rank);

/* Scans the calling rank, `world_rank`, unless that has been done. */
void heap_reachability_scan_rank(int world_rank);

/* Scans the statics of the other ranks that satisfy `is_checked`, and then the lost blocks. It must run on the
 * auxiliary stack, and precede heap_reachability_annotate_item. */
void heap_reachability_complete_scans(rank_predicate* is_checked);

/* Sets the reachability and the holder of `item`, a block from `stack`. */
void heap_reachability_annotate_item(stack_id stack, struct item* item);

#endif
