/* What each rank is blocked on.
 *
 * A handler sets the reason before its rank may block. After a deadlock, the reasons give the wait-for graph, and show
 * whether a choice of the schedule has caused it. */
#ifndef SMPI_LEAKS_SCHEDULER_WAIT_REASONS_H
#define SMPI_LEAKS_SCHEDULER_WAIT_REASONS_H

#include "report/model/run_result.h"

struct wait_reason {
  int peer_world_rank;     /* negative if unknown */
  bool is_unbuffered_send; /* a standard-mode send that the schedule does not buffer */
  uint64_t barrier_id;     /* or 0; it counts only while that barrier is closed */
};

#define NO_WAIT_REASON ((struct wait_reason){-1})

void wait_reasons_init(int rank_count);
void wait_reasons_destroy(void);

void wait_reasons_set_reason(int world_rank, struct wait_reason reason);

/* Sets the dependencies and the reason of `result`. Without wait_reasons_init there are none. */
void wait_reasons_report_deadlock(struct run_result* result);

#endif
