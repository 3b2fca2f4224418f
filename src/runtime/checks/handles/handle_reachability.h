/* Determines which of a rank's live handles the program can still reach, and through which expression.
 *
 * Each word of the reachable memory is looked up in the handle table, so the time does not depend on the number of
 * handles of other ranks. Fortran handles and keyvals are integers with unusual values, which count unless the debug
 * information shows another type. */
#ifndef SMPI_LEAKS_HANDLES_HANDLE_REACHABILITY_H
#define SMPI_LEAKS_HANDLES_HANDLE_REACHABILITY_H

#include "runtime/checks/reachability/verdicts.h"

/* Scans the calling rank, `world_rank`, and records the result in `verdicts`. It does nothing if that rank has no live
 * handle, or has been scanned for `verdicts` before. The caller holds the global lock. */
void handle_reachability_scan_rank(struct verdicts* verdicts, int world_rank);

#endif
