/* The directory of smpi/leaks/collect, in which each run stores its JSON report for a later merge. */
#ifndef SMPI_LEAKS_MERGE_REPORT_COLLECTION_H
#define SMPI_LEAKS_MERGE_REPORT_COLLECTION_H

#include "report/model/run_result.h"

/* The `cause` in the placeholder report, which a run replaces when it terminates. */
#define CAUSE_NO_REPORT "no report"

/* Creates a unique file in `directory` for the report of `run`, which is starting, and returns its path. The file
 * contains a placeholder report of an interrupted run. Calls fatal_error on failure. */
char* report_collection_reserve_path(const char* directory, const struct run_result* run);

#endif
