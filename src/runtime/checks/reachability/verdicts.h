/* The results of the scans of one kind of item: which items are reachable, and what holds the first of each stack. An
 * item is identified by its serial number. */
#ifndef SMPI_LEAKS_REACHABILITY_VERDICTS_H
#define SMPI_LEAKS_REACHABILITY_VERDICTS_H

#include "report/model/item.h"
#include "runtime/checks/reachability/memory_scan.h"

/* The zero value has no scanned rank. */
struct verdicts {
  GHashTable* scanned_ranks;     /* the set of their world ranks */
  GHashTable* reachable_serials; /* a set */
  GHashTable* holders;           /* struct holder, by creation stack */
  GPtrArray* unnamed_holders;    /* those that the current scan has changed */
};

void verdicts_destroy(struct verdicts* verdicts);

/* From now on, the items of `world_rank` are lost unless they are recorded as reachable. */
void verdicts_begin_rank(struct verdicts* verdicts, int world_rank);
bool verdicts_has_rank(const struct verdicts* verdicts, int world_rank);

bool verdicts_is_reachable(const struct verdicts* verdicts, uint64_t serial);
void verdicts_record_reachable(struct verdicts* verdicts, int world_rank, uint64_t serial, stack_id stack,
                               struct scan_location location);

/* Call at the end of each scan, to which the recorded locations refer. */
void verdicts_resolve_holders(struct verdicts* verdicts, struct memory_scan* scan);

enum reachability verdicts_get_reachability(const struct verdicts* verdicts, int world_rank, uint64_t serial);

/* Sets the reachability and the holder of `item`, which was created at `stack`. */
void verdicts_annotate_item(const struct verdicts* verdicts, stack_id stack, struct item* item);

#endif
