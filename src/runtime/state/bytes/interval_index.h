/* Finds the intervals that overlap a query. An interval tree separates those that are disjoint in address or are
 * different columns of a matrix. The scattered cell lists of an unstructured mesh are neither, so a bitmap of their
 * bytes is tested first. An application posts the same lists at each step, so negative results are memoized. */
#ifndef SMPI_LEAKS_BYTES_INTERVAL_INDEX_H
#define SMPI_LEAKS_BYTES_INTERVAL_INDEX_H

#include "runtime/state/bytes/byte_map.h"
#include "runtime/state/bytes/interval_tree.h"

#include <glib.h>

/* Must be zero-initialized. */
struct interval_index {
  struct interval* compact;
  struct interval* unmapped; /* the scattered intervals that are not in `map` */
  struct interval* mapped;
  int64_t scattered_range_count;
  uint64_t fingerprint; /* the sum of the fingerprints of the scattered intervals */
  GHashTable*
      misses; /* the fingerprints of queries without an overlap, each combined with `fingerprint` at that time */
  struct byte_map* map;
  bool has_mapped_overlap; /* some mapped intervals overlap, so none can be removed from `map` individually */
};

static inline bool interval_index_is_empty(const struct interval_index* index)
{
  return index->compact == nullptr && index->scattered_range_count == 0;
}

/* Frees the memory of `index`, but not its intervals, and leaves it empty. */
void interval_index_destroy(struct interval_index* index);

/* Returns an arbitrary interval of `index`, or nullptr if it is empty. */
struct interval* interval_index_get_any(const struct interval_index* index);

/* `interval` must have been measured. */
void interval_index_insert(struct interval_index* index, struct interval* interval);
void interval_index_erase(struct interval_index* index, struct interval* interval);

/* As interval_tree_visit, in unspecified order. */
struct interval* interval_index_visit(struct interval_index* index, const struct interval* query,
                                      interval_visitor* visit, void* user_data);

#endif
