/* Counts the live handles of each rank by kind. It records their peaks and their total over simulated time, and warns
 * once for each limit of a real MPI that a rank exceeds. */
#ifndef SMPI_LEAKS_HANDLES_HANDLE_COUNTS_H
#define SMPI_LEAKS_HANDLES_HANDLE_COUNTS_H

#include "report/model/run_result.h"

/* Must be called after the ranks are deployed. */
void handle_counts_init(void);
void handle_counts_destroy(void);

void handle_counts_increment(int world_rank, enum kind kind);
void handle_counts_decrement(int world_rank, enum kind kind);
uint32_t handle_counts_get_live_count(int world_rank, enum kind kind);

/* Sets the peaks, the timeline and the limit violations of `result`. They are valid until handle_counts_destroy. */
void handle_counts_report(struct run_result* result);

#endif
