/* A count for each of some ranks: a GArray of struct rank_count_entry, sorted by rank. It also serves as a set of
 * ranks. */
#ifndef SMPI_LEAKS_MODEL_PER_RANK_COUNTS_H
#define SMPI_LEAKS_MODEL_PER_RANK_COUNTS_H

#include <glib.h>
#include <stdint.h>

struct rank_count_entry {
  int rank;
  uint64_t count;
};

GArray* per_rank_counts_new(void);

/* Returns the address of the count of `rank`, which is inserted as 0 if it is absent. */
uint64_t* per_rank_counts_get_or_insert(GArray* counts, int rank);

void per_rank_counts_add_all(GArray* counts, const GArray* added);

/* Returns 0 if `counts` is empty. */
uint64_t per_rank_counts_get_max(const GArray* counts);

#endif
