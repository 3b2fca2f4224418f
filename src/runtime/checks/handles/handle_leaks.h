/* Creates the findings for the handle references that are not released. */
#ifndef SMPI_LEAKS_HANDLES_HANDLE_LEAKS_H
#define SMPI_LEAKS_HANDLES_HANDLE_LEAKS_H

#include "runtime/checks/reachability/verdicts.h"
#include "runtime/state/call_context.h"

void handle_leaks_destroy(void);

/* Records which handles the calling rank, `world_rank`, can still reach, for the report. Only its first call counts. */
void handle_leaks_scan_rank(int world_rank);

/* Reports the reference `id` as a leak, because the call with `release_stack` releases it after MPI_Finalize. */
void handle_leaks_record_late_release(slot_id id, stack_id release_stack);

/* Adds a finding for each owned reference of a rank that satisfies `is_checked`. Those of the other ranks are counted
 * in `result->unchecked_counts`. */
void handle_leaks_report(struct run_result* result, rank_predicate* is_checked);

/* Returns the number of references that `rank` acquired after `serial` and still owns. Adds them to `findings` unless
 * that is nullptr, with their reachability in `verdicts`. */
size_t handle_leaks_collect_since(const struct rank* rank, uint64_t serial, struct finding_set* findings,
                                  const struct verdicts* verdicts);

#endif
