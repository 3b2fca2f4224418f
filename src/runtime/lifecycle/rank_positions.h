/* Records the position of each rank at an abnormal termination. */
#ifndef SMPI_LEAKS_LIFECYCLE_RANK_POSITIONS_H
#define SMPI_LEAKS_LIFECYCLE_RANK_POSITIONS_H

#include "runtime/lifecycle/termination_info.h"

/* Adds the positions to `result`, and the reason if a mismatched message caused the termination. A deadlock or an
 * interrupt lists all ranks for which `has_left_main` is false; any other termination lists the rank that caused it.
 * Returns that rank's MPI call, or nullptr. */
const struct call_context* rank_positions_report(const struct termination_info* info,
                                                 bool (*has_left_main)(int world_rank), struct run_result* result);

#endif
