/* Formats the names of runs as plain text. The caller frees the results. */
#ifndef SMPI_LEAKS_FORMATS_FORMAT_RUN_H
#define SMPI_LEAKS_FORMATS_FORMAT_RUN_H

#include "report/model/merged_result.h"

/* "heat 100 on 4 ranks" */
char* format_launch(const struct run_result* run);

/* Like format_launch, followed by the schedule unless that is 0. */
char* format_run(const struct run_result* run);

/* "7 of 12 runs: heat on 2 ranks; heat on 4 ranks, schedules 1, 8; and 4 more". `indexes` are guint indexes of runs in
 * `merged`, of which the first `max_listed` are named. */
char* format_runs(const struct merged_result* merged, const GArray* indexes, guint max_listed);

#endif
