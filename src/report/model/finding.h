/* All items of one kind from one call and stack. */
#ifndef SMPI_LEAKS_MODEL_FINDING_H
#define SMPI_LEAKS_MODEL_FINDING_H

#include "report/model/item.h"
#include "report/model/per_rank_counts.h"

struct finding {
  enum kind kind;
  const struct trace* trace;
  GArray* per_rank_counts;
  uint64_t count;
  uint64_t bytes;
  uint64_t reachability_counts[REACHABILITY_COUNT]; /* the element for REACHABILITY_UNKNOWN is not maintained */
  const char* holder;                               /* of the first reachable item, or nullptr */
  uint64_t call_count;       /* of a heap finding: the call instructions that it joins, if there are several; else 0 */
  struct item first;         /* the oldest item of the lowest rank */
  GHashTable* newest_items;  /* by rank, if the set tracks them: the item that a rule with max= covers last */
  GPtrArray* variants;       /* the joined findings, which differ only in hidden frames; or nullptr */
  bool is_printed;           /* printed in full when it was detected */
  bool has_estimated_counts; /* release 1.0.0 stores only the total and the maximum per rank */
  char* fingerprint;         /* set by fingerprints_assign */

  guint run_index; /* in a merge, the index of its run; in a sum, of the run with the largest count */

  /* Set only in a sum. */
  GPtrArray* parts;      /* the summed findings; not owned */
  GArray* seen_in;       /* the indexes of their runs, as guint */
  uint64_t max_per_rank; /* over all of those runs */
};

struct finding* finding_new(enum kind kind, const struct trace* trace, const struct item* first);
void finding_free(gpointer finding);

uint64_t finding_get_max_per_rank(const struct finding* finding);

/* Whether some rank has several items, other than those of one statement that allocates several blocks. */
bool finding_is_repeated(const struct finding* finding);

/* Returns the number of items that are lost, directly or not. */
uint64_t finding_get_lost_count(const struct finding* finding);

/* Moves the reachability of `count` items from `from` to `into`, the reachable ones first. */
void finding_move_reachability(struct finding* into, struct finding* from, uint64_t count);

/* Sets `first` to an item that remains after suppression, if the newest items are tracked. */
void finding_reselect_first_item(struct finding* finding);

/* Each stores a copy of `item` if it is older, or newer, than the stored one. */
void finding_update_first_item(struct finding* finding, const struct item* item);
void finding_update_newest_item(struct finding* finding, const struct item* item);

/* Adds the items of `from` to `into`. */
void finding_accumulate(struct finding* into, const struct finding* from);

#endif
