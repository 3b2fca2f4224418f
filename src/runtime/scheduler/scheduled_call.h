/* What the scheduler's handlers need to know about the application's call, and how they reach the next stage. */
#ifndef SMPI_LEAKS_SCHEDULER_SCHEDULED_CALL_H
#define SMPI_LEAKS_SCHEDULER_SCHEDULED_CALL_H

#include "runtime/intercept/pipeline.h"
#include "runtime/objects/communicator.h"

/* Passes `call` to the conformance stage. */
static inline call_result call_forward_from_scheduler(const struct call* call)
{
  return pipeline_forward_call(STAGE_SCHEDULER, call);
}

static inline int call_get_world_rank(const struct call* call)
{
  return call->context.rank->world_rank;
}

/* Returns the handle in the slot `id`, or 0 if that is unknown or freed. */
uintptr_t get_usable_handle(slot_id id);

static inline struct communicator* call_get_communicator(const struct call* call)
{
  return communicator_from_handle((MPI_Comm)call_get_pointer(call, P_COMM));
}

/* Returns the world rank of the source or destination `peer`, or NO_RANK for a special value. */
int call_translate_rank(const struct call* call, int peer);

#endif
