/* Applies the suppression rules of a merge to runs that may have had rules of their own. */
#ifndef SMPI_LEAKS_MERGE_MERGE_SUPPRESSION_H
#define SMPI_LEAKS_MERGE_MERGE_SUPPRESSION_H

#include "report/model/merged_result.h"

/* Applies `rules` to each run of `merged` separately. Call it before merged_result_aggregate_runs. */
void merge_suppression_apply_rules(struct merged_result* merged, GPtrArray* rules);

#endif
