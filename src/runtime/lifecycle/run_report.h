/* Writes the reports of this run, and computes its exit status. */
#ifndef SMPI_LEAKS_LIFECYCLE_RUN_REPORT_H
#define SMPI_LEAKS_LIFECYCLE_RUN_REPORT_H

#include "report/model/run_result.h"

/* Initializes `result` with the data that is known before the run. `command` is the program's argv. */
void run_report_init(struct run_result* result, char** command);

void run_report_write_outputs(const struct run_result* result);

/* Replaces the baseline if the options and `result` allow it, and returns the exit status. `status` is the program's
 * own. */
int run_report_finalize_status(const struct run_result* result, int status);

#endif
