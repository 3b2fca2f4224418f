/* The stack at which some ranks were when a run terminated abnormally. */
#ifndef SMPI_LEAKS_MODEL_RANK_POSITION_H
#define SMPI_LEAKS_MODEL_RANK_POSITION_H

#include "report/model/item.h"
#include "report/model/per_rank_counts.h"

struct rank_position {
  const struct trace* trace; /* its call is "" outside of MPI calls */
  GArray* ranks;             /* per-rank counts, each 1 */
  struct item first;         /* the lowest rank, and the transfer that it is blocked in, if any */
};

/* Returns a position with no ranks. */
struct rank_position* rank_position_new(const struct trace* trace, const struct item* first);
void rank_position_free(gpointer position);

/* Adds `item->rank` to the element of `positions` that has `trace`, and returns that element. It is created if absent.
 * `trace` need not be resolved. */
struct rank_position* rank_position_list_add_rank(GPtrArray* positions, const struct trace* trace,
                                                  const struct item* item);

/* Joins the positions whose calls and visible frames are equal, and sorts by descending number of ranks. The traces
 * must be resolved. */
void rank_position_list_join_and_sort(GPtrArray* positions);

#endif
