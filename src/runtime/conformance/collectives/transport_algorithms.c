#include "runtime/conformance/collectives/transport_algorithms.h"

#include "runtime/conformance/collectives/algorithm_options.h"
#include "runtime/conformance/collectives/linear_algorithms.h"
#include "runtime/conformance/collectives/shared_result.h"
#include "runtime/conformance/collectives/staged_blocks.h"
#include "runtime/conformance/collectives/transport_limits.h"
#include "runtime/conformance/collectives/transport_operators.h"
#include "runtime/conformance/datatypes/staging.h"
#include "runtime/conformance/environment/errors.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/simgrid/sim.h"
#include "runtime/simgrid/sim_collectives.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/simgrid/sim_transfers.h"
#include "runtime/simgrid/transport_types.h"
#include "runtime/stacktrace/fault_guard.h"

#include <string.h>

/* What a call keeps until it is complete. */
struct smpi_collective {
  struct staged_blocks send;
  struct staged_blocks receive;
  struct shared_result* result;
  MPI_Datatype element_type; /* a reference, or nullptr */
  GPtrArray* transfers;      /* references to those of a non-blocking call, whose errors SMPI's request does not have */
};

/* These also write element 0 of the arguments, for the parameters that the call does not have. */
static void set_send_arguments(struct call* smpi_call, const struct staged_blocks* staged)
{
  call_set_pointer(smpi_call, P_SEND_BUFFER, staged->data);
  call_set_int(smpi_call, P_SEND_COUNT, staged->count);
  call_set_pointer(smpi_call, P_SEND_COUNTS, staged->counts);
  call_set_pointer(smpi_call, P_SEND_DISPLACEMENTS, staged->displacements);
  call_set_pointer(smpi_call, P_SEND_TYPE, staged->type);
  call_set_pointer(smpi_call, P_SEND_TYPES, (const void*)staged->types);
}

static void set_receive_arguments(struct call* smpi_call, const struct staged_blocks* staged)
{
  call_set_pointer(smpi_call, P_RECV_BUFFER, staged->data);
  call_set_int(smpi_call, P_RECV_COUNT, staged->count);
  call_set_pointer(smpi_call, P_RECV_COUNTS, staged->counts);
  call_set_pointer(smpi_call, P_RECV_DISPLACEMENTS, staged->displacements);
  call_set_pointer(smpi_call, P_RECV_TYPE, staged->type);
  call_set_pointer(smpi_call, P_RECV_TYPES, (const void*)staged->types);
}

static struct transport_element create_element(struct smpi_collective* state, int64_t size)
{
  state->element_type = transport_type_new((struct transport_type_description){size, MPI_BYTE, MPI_DATATYPE_NULL});
  return (struct transport_element){size, state->element_type};
}

static void convert_ignored_type(void* context)
{
  MPI_Datatype* handle = context;
  struct datatype* type = datatype_from_handle(*handle);
  *handle = type != nullptr && object_has_handle(type) ? staging_get_transport_type(type) : MPI_DATATYPE_NULL;
}

/* Some algorithms read the arguments of a side that the standard ignores, so those repeat the other side. But a trace
 * shows the program's values, which may be wild. */
static struct staged_blocks describe_ignored_side(const struct collective* collective, const struct block_list* list,
                                                  const struct staged_blocks* other_side)
{
  struct staged_blocks ignored = {list->is_in_place ? MPI_IN_PLACE : nullptr, other_side->count,
                                  .type = other_side->type};
  if (LIKELY(!sim_collectives_is_traced()))
    return ignored;
  bool is_send = list == &collective->shape.send;
  int count = call_get_int(collective->call, is_send ? P_SEND_COUNT : P_RECV_COUNT);
  MPI_Datatype type = call_get_pointer(collective->call, is_send ? P_SEND_TYPE : P_RECV_TYPE);
  if (!algorithm_options_is_default(collective) || !fault_guard_run_callback(convert_ignored_type, (void*)&type))
    return ignored;
  ignored.count = count;
  ignored.type = type;
  return ignored;
}

/* The result in the shared state will replace SMPI's. Unless that `is_required`, folded memory prevents it: a copy
 * might not fit, and the contents are meaningless. */
static void share_result(struct smpi_collective* state, struct collective* collective, bool is_required)
{
  const struct block_list* send = &collective->shape.send;
  if (!is_required && send->block_count > 0 && sim_is_folded_memory(send->argument))
    collective_get_shared(collective)->has_folded_input = true;
  else
    shared_result_store_input(collective);
  state->result = shared_result_create(collective);
}

static void stage_transfer(struct smpi_collective* state, struct collective* collective, struct call* smpi_call)
{
  const struct collective_shape* shape = &collective->shape;
  int64_t element_size = transport_limits_select_element_size(collective);
  struct transport_element element = element_size != 0 ? create_element(state, element_size) : (typeof(element)){};
  bool is_unreliable = algorithm_options_is_unreliable(collective);
  if (is_unreliable)
    share_result(state, collective, false);
  /* Some algorithms overwrite the send buffer of the root, and some ignore the displacements. */
  element.forces_copy = is_unreliable && shape->role == MEMBER_ROOT && !sim_is_folded_memory(shape->send.argument);
  if (shape->send.block_count > 0)
    state->send = staged_blocks_begin_send(&shape->send, element);
  element.forces_copy = is_unreliable && shape->receive.has_counts;
  if (shape->receive.block_count > 0)
    state->receive = staged_blocks_begin_receive(&shape->receive, element,
                                                 shape->receive.has_counts || shape->pattern == PATTERN_GATHER);
  if (shape->pattern == PATTERN_BROADCAST) {
    set_send_arguments(smpi_call, shape->role == MEMBER_ROOT ? &state->send : &state->receive);
    return;
  }
  if (shape->send.block_count == 0)
    state->send = describe_ignored_side(collective, &shape->send, &state->receive);
  if (shape->receive.block_count == 0)
    state->receive = describe_ignored_side(collective, &shape->receive, &state->send);
  set_send_arguments(smpi_call, &state->send);
  set_receive_arguments(smpi_call, &state->receive);
}

/* SMPI does not keep the order of the operands. Its MPI_Iallreduce rounds differently on each rank, and its MPI_Iexscan
 * starts from zero. A proxy has no target by the time a non-blocking call applies it. */
static bool needs_shared_result(const struct collective* collective, bool is_native)
{
  if (collective->request_variable == nullptr)
    return !collective->op->is_commutative;
  return !is_native || collective->shape.pattern == PATTERN_ALLREDUCE || collective->shape.pattern == PATTERN_EXSCAN;
}

static int stage_reduction(struct smpi_collective* state, struct collective* collective, struct call* smpi_call)
{
  const struct collective_shape* shape = &collective->shape;
  struct datatype* type = shape->send.type;
  bool is_native = transport_operators_is_native(collective->op, type);
  int error = is_native ? MPI_SUCCESS : collective_check_order(collective);
  if (error != MPI_SUCCESS)
    return error;
  struct transport_element element = {};
  if (!type->is_predefined) {
    state->element_type = staging_get_reduction_type(type);
    element = (struct transport_element){type->size, state->element_type};
  }
  bool is_shared = needs_shared_result(collective, is_native);
  if (is_shared || algorithm_options_is_unreliable(collective))
    share_result(state, collective, is_shared);
  transport_operators_set_target(collective->call->context.rank->world_rank, is_shared ? nullptr : collective->op,
                                 type);
  state->send = staged_blocks_begin_send(&shape->send, element);
  /* Some algorithms use the receive buffer of each member. */
  if (is_shared || shape->receive.block_count == 0)
    state->receive =
        staged_blocks_begin_scratch(shape->receive.block_count > 0 ? &shape->receive : &shape->send, element);
  else
    state->receive = staged_blocks_begin_receive(&shape->receive, element, false);
  call_set_pointer(smpi_call, P_SEND_BUFFER, state->send.data);
  call_set_pointer(smpi_call, P_RECV_BUFFER, state->receive.data);
  call_set_pointer(smpi_call, P_BUFFER_TYPE, state->send.type);
  call_set_pointer(smpi_call, P_OP,
                   is_native ? collective->op->smpi_handle : transport_operators_get_proxy(collective->op));
  return MPI_SUCCESS;
}

static int end_collective(struct smpi_collective* state, int error)
{
  staged_blocks_end_transfer(&state->send, error == MPI_SUCCESS);
  staged_blocks_end_transfer(&state->receive, error == MPI_SUCCESS);
  if (UNLIKELY(state->element_type != nullptr))
    transport_type_unref(state->element_type);
  if (LIKELY(state->result == nullptr))
    return error;
  if (error == MPI_SUCCESS)
    error = shared_result_fetch_output(state->result);
  shared_result_free(state->result);
  return error;
}

static int describe_smpi_error(int error)
{
  if (error == MPI_ERR_TRUNCATE)
    return errors_describe_error(error, "another member sends more bytes than the receive arguments describe");
  if (error == MPI_ERR_TYPE)
    return errors_describe_error(error, "another member sends a datatype that does not match the received one");
  return errors_describe_error(error, sim_settings.is_pedantic ? "collective mismatch" : "SMPI's algorithm has failed");
}

static int finish_request(void* context, [[maybe_unused]] MPI_Status* status)
{
  g_autofree struct smpi_collective* state = context;
  int error = MPI_SUCCESS;
  for (guint i = 0; i < state->transfers->len; i++) {
    int transfer_error = sim_transfer_finish(state->transfers->pdata[i]).error;
    if (transfer_error != MPI_SUCCESS)
      error = describe_smpi_error(transfer_error);
  }
  g_ptr_array_unref(state->transfers);
  return end_collective(state, error);
}

static void keep_transfer(void* transfers, MPI_Request transfer)
{
  g_ptr_array_add(transfers, sim_transfer_ref(transfer));
}

static int publish_request(struct smpi_collective* state, struct collective* collective, MPI_Request smpi_request)
{
  state->transfers = g_ptr_array_new();
  struct request* request =
      request_new(collective->shape.communicator, finish_request, g_memdup2(state, sizeof *state));
  if (smpi_request != MPI_REQUEST_NULL)
    sim_collectives_visit_transfers(smpi_request, keep_transfer, state->transfers);
  request_add_smpi_request(request, smpi_request);
  /* In SMPI's MPI_Ibarrier, rank 0 releases the others as it enters. */
  if (collective->shape.pattern == PATTERN_BARRIER)
    collective_await_members(collective_get_shared(collective), request);
  return request_wait_or_publish(request, collective->request_variable, MPI_STATUS_IGNORE);
}

/* A defective algorithm may truncate its own messages, or return before a member whose input it needs has started. */
static int end_blocking_collective(struct smpi_collective* state, const struct collective* collective)
{
  int error = communicator_take_transport_error();
  if (LIKELY(!algorithm_options_is_unreliable(collective)))
    return end_collective(state, error == MPI_SUCCESS ? error : describe_smpi_error(error));
  if (shared_result_is_ready(state->result))
    collective_notify_waiters(collective->shared);
  else
    collective_wait_for_members(collective);
  return end_collective(state, MPI_SUCCESS);
}

static void invoke_smpi(void* context)
{
  struct call* call = context;
  call->result = (int)pipeline_invoke_function(pipeline.smpi_functions[call->row->id], call, MAX_PARAMETERS);
}

int transport_algorithms_run_collective(struct collective* collective)
{
  const struct call* call = collective->call;
  struct smpi_collective state = {};
  MPI_Request smpi_request = MPI_REQUEST_NULL;
  struct call smpi_call;
  smpi_call.row = call->row;
  memcpy(smpi_call.arguments, call->arguments, sizeof smpi_call.arguments);
  call_set_pointer(&smpi_call, P_COMM, collective->shape.communicator->transport);
  call_set_pointer(&smpi_call, P_NEW_REQUEST, (const void*)&smpi_request);
  if (collective->op != nullptr) {
    int error = stage_reduction(&state, collective, &smpi_call);
    if (error != MPI_SUCCESS)
      return error;
  } else if (collective->shape.pattern != PATTERN_BARRIER) {
    stage_transfer(&state, collective, &smpi_call);
  }
  communicator_take_transport_error(); /* discards that of an earlier call */
  bool is_applicable = sim_collectives_try_algorithm(invoke_smpi, &smpi_call);
  if (collective->op != nullptr)
    transport_operators_set_target(call->context.rank->world_rank, nullptr, nullptr);
  if (UNLIKELY(!is_applicable)) {
    end_collective(&state, MPI_ERR_OTHER);
    return linear_algorithms_run_collective(collective, TAG_COLLECTIVE);
  }
  if (UNLIKELY(smpi_call.result != MPI_SUCCESS))
    return end_collective(&state, describe_smpi_error(smpi_call.result));
  if (collective->request_variable != nullptr)
    return publish_request(&state, collective, smpi_request);
  return end_blocking_collective(&state, collective);
}
