/* The result of many runs. It stores each run completely, so that it can be merged and suppressed again. */
#ifndef SMPI_LEAKS_MODEL_MERGED_RESULT_H
#define SMPI_LEAKS_MODEL_MERGED_RESULT_H

#include "report/model/run_result.h"

struct merged_result {
  /* Aggregated from `runs`. Its findings are sums, its termination is that of the first run with a failed one, and its
   * exit status is the first nonzero one. */
  struct result base;
  GPtrArray* runs;           /* struct run_result; owned */
  GPtrArray* unreadable;     /* strings: the error for each input that yielded no run */
  GPtrArray* unchecked_runs; /* strings, one per exploration: how many runs were denied a file access, and why */
};

/* Initializes `merged` with no runs. */
void merged_result_init(struct merged_result* merged);
void merged_result_destroy(struct merged_result* merged);

/* Whether a report is unreadable or a run was not checked. */
bool merged_result_has_missing_runs(const struct merged_result* merged);

/* Computes `base`. Call it once, when `runs` is final. */
void merged_result_aggregate_runs(struct merged_result* merged);

/* Returns the shell command that reproduces `finding`, a sum of `merged`. The caller does not free it. */
const char* merged_result_get_replay_command(const struct merged_result* merged, const struct finding* finding);

/* Returns nullptr if `result` is a single run. */
static inline const struct merged_result* result_cast_to_merge(const struct result* result)
{
  return result->is_merge ? (const struct merged_result*)result : nullptr;
}

/* Destroys and frees a run or a merge that was allocated with g_malloc. */
void result_free(struct result* result);

#endif
