/* The scheduler's data for a request: when its completion becomes visible, and what a rank that waits for it is blocked
 * on. A request without such data, such as a generalized one, is visible as soon as it is complete. */
#ifndef SMPI_LEAKS_SCHEDULER_SCHEDULED_REQUESTS_H
#define SMPI_LEAKS_SCHEDULER_SCHEDULED_REQUESTS_H

#include "runtime/conformance/requests/engine.h"
#include "runtime/scheduler/wait_reasons.h"

struct request_schedule {
  int context;
  int receiver_world_rank; /* NO_RANK unless it sends */
  int own_comm_rank;
  bool is_receive;
  bool is_local;   /* it completes regardless of the other ranks */
  bool may_buffer; /* a send in standard mode */
  struct wait_reason wait_reason;
  int miss_count; /* the polls that are still to miss its completion */
};

void scheduled_requests_init(void);

/* Attaches a copy of `schedule` to `request`, and returns that. */
struct request_schedule* scheduled_requests_attach(struct request* request, struct request_schedule schedule);

/* Draws the miss count, for a request that is started. */
void scheduled_requests_draw_misses(struct request_schedule* schedule);

/* Informs the inboxes of the send of `sender_world_rank`, if `schedule` has one. */
void scheduled_requests_record_send(int sender_world_rank, const struct request_schedule* schedule);

/* Makes that of `request` the wait reason of its rank. */
void scheduled_requests_set_wait_reason(const struct request* request);

#endif
