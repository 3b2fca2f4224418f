/* Executes all runs of an exploration, at most one on each core.
 *
 * Run i has simulation i / S and schedule i % S, for S schedules. Run 0 uses the real files, and is suspended at its
 * first write. The other runs are isolated, and start in order whenever a core and a worker are free. When the last of
 * them has terminated, run 0 resumes. A timer stops the runs that exceed their timeout. Repeated timeouts, or a signal,
 * keep further runs from starting. */
#ifndef SMPI_LEAKS_CLI_RUN_POOL_H
#define SMPI_LEAKS_CLI_RUN_POOL_H

#include "cli/explore/explored_run.h"
#include "report/model/merged_result.h"

/* Adds the results to `merged`, ordered by rank count and then by schedule, with the reason for any that are missing.
 * Returns early after a signal. */
void run_pool_execute_runs(const struct exploration* exploration, struct merged_result* merged);

#endif
