#include "runtime/conformance/collectives/collectives.h"

#include "runtime/conformance/collectives/algorithm_options.h"
#include "runtime/conformance/collectives/intercommunicator_roots.h"
#include "runtime/conformance/collectives/linear_algorithms.h"
#include "runtime/conformance/collectives/transport_algorithms.h"
#include "runtime/conformance/collectives/transport_limits.h"
#include "runtime/conformance/collectives/transport_operators.h"
#include "runtime/conformance/collectives/validation.h"
#include "runtime/intercept/collective_roles.h"
#include "runtime/intercept/pipeline.h"

static int run_collective(struct collective* collective)
{
  const struct collective_shape* shape = &collective->shape;
  bool is_in_smpi = !shape->communicator->is_inter && shape->neighbors == nullptr;
  if (LIKELY(shape->pattern == PATTERN_BARRIER || (is_in_smpi && !transport_limits_are_exceeded(collective))))
    return transport_algorithms_run_collective(collective);
  int tag = TAG_COLLECTIVE;
  int error = collective_check_order(collective);
  if (error == MPI_SUCCESS && is_in_smpi)
    error = transport_limits_get_fallback_tag(collective, &tag);
  if (error != MPI_SUCCESS)
    return error;
  if (shape->communicator->is_inter && call_has_parameter(collective->call, P_ROOT))
    return intercommunicator_roots_run_collective(collective);
  return linear_algorithms_run_collective(collective, tag);
}

static call_result handle_collective(const struct call* call)
{
  struct communicator* communicator = communicator_from_handle(call_get_pointer(call, P_COMM));
  struct collective collective;
  collective.call = call;
  collective.request_variable = (MPI_Request*)call_get_pointer(call, P_NEW_REQUEST);
  collective.shared = nullptr;
  collective_shape_init(&collective.shape, call, communicator, collective_roles_get_declared(call, communicator));
  bool has_operator = call_has_parameter(call, P_OP) && collective.shape.role != MEMBER_IDLE;
  collective.op = has_operator ? operator_from_handle(call_get_pointer(call, P_OP)) : nullptr;
  int error = validation_check_collective(call, &collective.shape);
  if (error == MPI_SUCCESS)
    error = run_collective(&collective);
  shared_collective_unref(collective.shared);
  return error;
}

void collectives_add_arrivals(struct request* request, struct communicator* communicator)
{
  struct shared_collective* shared = shared_collective_join(communicator);
  collective_await_members(shared, request);
  shared_collective_unref(shared);
}

void collectives_add_barrier(struct request* request, struct communicator* communicator)
{
  collectives_add_arrivals(request, communicator);
  collective_add_barrier_transfers(request, communicator);
}

void collectives_init(int rank_count)
{
  pipeline.validate_collective = validation_check_collective;
  algorithm_options_init();
  transport_operators_init(rank_count);
  for (enum call_id id = 0; id < CALL_COUNT; id++) {
    if (collective_patterns[id] != PATTERN_NONE)
      pipeline_set_handler(STAGE_CONFORMANCE, id, handle_collective);
  }
}

void collectives_destroy(void)
{
  transport_operators_destroy();
  shared_collectives_destroy();
}
