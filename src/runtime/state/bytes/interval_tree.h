/* Byte sets in a treap ordered by start address, for overlap queries in logarithmic time. */
#ifndef SMPI_LEAKS_BYTES_INTERVAL_TREE_H
#define SMPI_LEAKS_BYTES_INTERVAL_TREE_H

#include "runtime/state/bytes/byte_set.h"

/* The bounds of a set of bytes. The columns of a matrix all span the same addresses, and differ in their phase. */
struct interval_footprint {
  int64_t end;
  int64_t stride;      /* 0 unless all ranges have the same stride */
  int64_t phase_start; /* the start address modulo `stride` */
  int64_t phase_end;
};

struct interval {
  struct interval* children[2];
  int64_t start;
  int64_t size; /* in bytes */
  int64_t block_count;
  struct interval** tree; /* the root pointer of the interval_index tree that contains it */
  uint64_t fingerprint;   /* valid while it is a scattered interval of an interval_index */
  struct interval_footprint footprint;
  struct interval_footprint subtree;
  struct byte_set bytes;
};

/* Computes the bounds from `interval->bytes`, which must be complete and not empty. */
void interval_measure(struct interval* interval);

void interval_set_range(struct interval* interval, struct strided_range range);
void interval_tree_insert(struct interval** root, struct interval* interval);
void interval_tree_erase(struct interval** root, const struct interval* interval);

/* Returns true to stop the search. Must not modify the tree. */
typedef bool interval_visitor(struct interval* interval, void* user_data);

/* Visits the intervals that overlap `query`, in address order. Returns the one at which `visit` stopped the search, or
 * nullptr. If `visit` is nullptr, returns the first. */
struct interval* interval_tree_visit(struct interval* root, const struct interval* query, interval_visitor* visit,
                                     void* user_data);

#endif
