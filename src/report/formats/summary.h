/* The summary lines of a run or a merge. */
#ifndef SMPI_LEAKS_FORMATS_SUMMARY_H
#define SMPI_LEAKS_FORMATS_SUMMARY_H

#include "report/model/result.h"

/* Each summary_add_* function appends lines of plain text to `lines`, which takes ownership of them. */

/* The termination, unless it is normal, and the checks that were skipped. For a merge: the unreadable inputs, and the
 * number of failed runs. For a run within a merge, each line starts with the run's name. */
void summary_add_termination(const struct result* result, GPtrArray* lines);

/* For a merge: the number of runs, and those that were not checked. */
void summary_add_runs(const struct result* result, GPtrArray* lines);

/* Whether loads and stores were checked. */
void summary_add_watch(const struct result* result, GPtrArray* lines);

/* Whether there is no finding, and every rank finalized and returned 0. */
bool summary_is_clean(const struct result* result);

/* The totals of the findings, or "No leaks or errors" if the result is clean. */
void summary_add_totals(const struct result* result, GPtrArray* lines);

/* The heap usage, the count of each rule, and the remarks. */
void summary_add_remarks(const struct result* result, GPtrArray* lines);

/* Whether a finding or a position has no source line because its code was compiled without -g. */
bool summary_has_missing_lines(const struct result* result);

#endif
