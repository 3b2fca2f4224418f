/* The observers of point-to-point calls. */
#include "common/mpi/constants.h"
#include "runtime/intercept/observers.h"
#include "runtime/intercept/transfer_sides.h"
#include "runtime/objects/communicator.h"
#include "runtime/objects/status.h"

static inline bool has_peer(const struct call* call, struct transfer_side side)
{
  return call_get_int_or(call, side.peer, MPI_PROC_NULL) != MPI_PROC_NULL;
}

static const char* get_communicator_name(slot_id comm)
{
  const struct slot* slot = handle_table_get_slot(comm);
  if (slot->state == SLOT_DEFAULT)
    return slot->handle == (uintptr_t)smpi_leaks_MPI_COMM_SELF ? "MPI_COMM_SELF" : "MPI_COMM_WORLD";
  const char* name = handle_table_get_name(comm);
  return name == nullptr ? nullptr : g_intern_string(name);
}

static inline void describe_data(const struct call* call, struct transfer_side side,
                                 struct message_descriptor* descriptor)
{
  const struct datatype* type = datatypes_get_type(call_get_slot(call, side.type));
  descriptor->byte_count = type == nullptr ? UNKNOWN_BYTES : type->size * call_get_int(call, side.count);
  descriptor->basic_type = type != nullptr && type->name != nullptr ? (uintptr_t)type->handle : 0;
}

/* Fills in `descriptor`. Returns whether the message can be tracked, as far as its communicator and peer determine
 * that. */
static inline bool describe_side(struct call* call, struct transfer_side side, struct message_descriptor* descriptor)
{
  side_check_type(call, side);
  slot_id comm = call_get_slot(call, P_COMM);
  int peer = call_get_int(call, side.peer);
  int tag = call_get_int(call, side.tag);
  int special_peer = peer == MPI_ANY_SOURCE ? ANY_PEER : NULL_PEER;
  descriptor->peer_comm_rank = peer >= 0 ? peer : special_peer;
  descriptor->envelope.tag = tag >= 0 ? tag : ANY_TAG;
  descriptor->envelope.context = comm == 0 ? 0 : communicator_from_handle(call_get_pointer(call, P_COMM))->context;
  describe_data(call, side, descriptor);
  descriptor->communicator_stack = handle_table_get_slot(comm)->stack;
  descriptor->communicator_name = get_communicator_name(comm);
  return this_run.options.messages && comm != 0 && descriptor->peer_comm_rank != NULL_PEER;
}

static void describe_send(struct call* call, struct point_to_point_parameters* parameters)
{
  struct message_descriptor* send = &parameters->send;
  if (!describe_side(call, SEND_SIDE, send) || send->peer_comm_rank < 0 || send->envelope.tag < 0)
    return;
  const struct communicator* communicator = communicator_from_handle(call_get_pointer(call, P_COMM));
  if (send->peer_comm_rank >= communicator->peers->size)
    return;
  send->envelope.source_comm_rank = communicator->rank;
  send->envelope.destination_world_rank = communicator->peers->world_ranks[send->peer_comm_rank];
  parameters->has_send = true;
}

static void describe_receive(struct call* call, struct point_to_point_parameters* parameters)
{
  struct message_descriptor* receive = &parameters->receive;
  parameters->has_receive = describe_side(call, RECV_SIDE, receive);
  receive->envelope.source_comm_rank = receive->peer_comm_rank;
  receive->envelope.destination_world_rank = call->context.rank->world_rank;
  parameters->is_described_by_send &= receive->peer_comm_rank == NULL_PEER;
}

static void begin_operation(struct call* call, bool is_persistent, bool is_buffered)
{
  struct point_to_point_parameters parameters = {.is_described_by_send = call_has_parameter(call, P_DESTINATION),
                                                 .is_persistent = is_persistent};
  if (call_has_parameter(call, P_DESTINATION))
    describe_send(call, &parameters);
  if (is_buffered && this_run.options.buffers)
    parameters.needs_bsend_space = parameters.send.peer_comm_rank >= 0;
  if (call_has_parameter(call, P_SOURCE))
    describe_receive(call, &parameters);
  call->operation = operation_begin(&call->context, &parameters);
  if (has_peer(call, RECV_SIDE))
    side_add_buffer(call, RECV_SIDE);
  bool is_replaced = call_has_parameter(call, P_BUFFER) && has_peer(call, RECV_SIDE);
  if (has_peer(call, SEND_SIDE) && !is_replaced)
    side_add_buffer(call, SEND_SIDE);
  sides_check_buffers(call);
  call->statuses = call_get_statuses(call);
  if (call_has_parameter(call, P_STATUS) && call->statuses == nullptr && operation_is_status_required(call->operation))
    call_substitute_statuses(call, &call->substitute_status, 1);
}

HOT_PATH static void begin_transfer(struct call* call)
{
  begin_operation(call, false, false);
}

static void begin_persistent(struct call* call)
{
  begin_operation(call, true, false);
}

static void begin_buffered_send(struct call* call)
{
  begin_operation(call, false, true);
}

static void begin_persistent_buffered_send(struct call* call)
{
  begin_operation(call, true, true);
}

static bool has_committed_type(const struct call* call, struct transfer_side side)
{
  const struct datatype* type = datatypes_get_type(call_get_slot(call, side.type));
  return type != nullptr && type->is_committed;
}

/* With valid datatypes, MPI_ERR_TYPE means that the message has another. */
static bool has_transferred_message(const struct call* call)
{
  return call->result == MPI_SUCCESS || call->result == MPI_ERR_TRUNCATE ||
         (call->result == MPI_ERR_TYPE && has_committed_type(call, SEND_SIDE) && has_committed_type(call, RECV_SIDE));
}

HOT_PATH static void end_transfer(struct call* call)
{
  bool has_succeeded = call_has_parameter(call, P_NEW_REQUEST) ? call->created != 0 : has_transferred_message(call);
  const MPI_Status* status = has_succeeded ? call->statuses : nullptr;
  sides_record_result(call, has_succeeded,
                      status == nullptr ? NO_RECEIVE_STATUS
                                        : (struct receive_status){status->MPI_SOURCE, status->MPI_TAG});
}

static void begin_matched_probe(struct call* call)
{
  call->statuses = call_get_statuses(call);
  if (call->statuses == nullptr)
    call_substitute_statuses(call, &call->substitute_status, 1);
}

static void end_matched_probe(struct call* call)
{
  if (call->created == 0)
    return;
  slot_id comm = call_get_slot(call, P_COMM);
  const MPI_Status* status = call->statuses;
  struct message_descriptor probed = {.envelope = {communicator_from_handle(call_get_pointer(call, P_COMM))->context,
                                                   status->MPI_SOURCE, call->context.rank->world_rank, status->MPI_TAG},
                                      .peer_comm_rank = status->MPI_SOURCE,
                                      .communicator_stack = handle_table_get_slot(comm)->stack,
                                      .communicator_name = get_communicator_name(comm),
                                      .byte_count = status_get_byte_count(status)};
  handle_table_get_slot(call->created)->operation = operation_match_message(&call->context, &probed);
}

static void begin_matched_receive(struct call* call)
{
  const struct operation* message = handles_get_operation(&call->context, call->released);
  struct point_to_point_parameters parameters = {.receive = {.envelope.tag = ANY_TAG, .peer_comm_rank = NULL_PEER}};
  if (message != nullptr)
    parameters = *operation_get_parameters(message);
  describe_data(call, RECV_SIDE, &parameters.receive);
  call->operation = operation_begin(&call->context, &parameters);
  if (message != nullptr)
    side_add_buffer(call, RECV_SIDE);
  sides_check_buffers(call);
  call->statuses = nullptr;
}

const struct observer observer_matched_probe = {begin_matched_probe, end_matched_probe};
const struct observer observer_matched_receive = {begin_matched_receive, end_transfer};
const struct observer observer_transfer = {begin_transfer, end_transfer};
const struct observer observer_persistent = {begin_persistent, end_transfer};
const struct observer observer_buffered_send = {begin_buffered_send, end_transfer};
const struct observer observer_persistent_buffered_send = {begin_persistent_buffered_send, end_transfer};
