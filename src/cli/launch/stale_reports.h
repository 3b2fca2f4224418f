/* The reports of an earlier run are deleted before the simulation starts, so that they do not outlive a crash. A
 * command line that will be rejected must not delete them. */
#ifndef SMPI_LEAKS_LAUNCH_STALE_REPORTS_H
#define SMPI_LEAKS_LAUNCH_STALE_REPORTS_H

#include "common/options/options.h"

/* Deletes the reports of `options`, unless the simulation would reject an option of `argv`, which starts with smpimain.
 */
void discard_stale_reports(const struct options* options, char** argv, char** environment);

#endif
