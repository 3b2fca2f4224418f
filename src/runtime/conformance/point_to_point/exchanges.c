#include "runtime/conformance/point_to_point/exchanges.h"

#include "runtime/conformance/datatypes/packing.h"
#include "runtime/conformance/environment/errors.h"
#include "runtime/conformance/point_to_point/receivers.h"
#include "runtime/conformance/point_to_point/transfers.h"
#include "runtime/intercept/pipeline.h"

#include <limits.h>

struct exchange {
  struct transfer_arguments send;
  struct transfer_arguments receive;
  void* send_copy; /* owns the send buffer if the receive overwrites the program's */
};

static struct transfer_arguments read_side(const struct call* call, enum transfer_mode mode)
{
  bool is_send = mode != TRANSFER_RECEIVE;
  return transfers_make_arguments(mode, call_get_pointer(call, is_send ? P_SEND_BUFFER : P_RECV_BUFFER),
                                  call_get_int(call, is_send ? P_SEND_COUNT : P_RECV_COUNT),
                                  call_get_pointer(call, is_send ? P_SEND_TYPE : P_RECV_TYPE),
                                  call_get_int(call, is_send ? P_DESTINATION : P_SOURCE),
                                  call_get_int(call, is_send ? P_SEND_TAG : P_RECV_TAG),
                                  call_get_pointer(call, P_COMM));
}

/* `prefix` begins the names of the side's parameters. */
static int validate_side(const struct transfer_arguments* side, const char* prefix)
{
  const struct datatype* type = side->buffer.type;
  if (type == nullptr || !object_has_handle(type))
    return errors_describe_error(MPI_ERR_TYPE, "%stype is no datatype, or was freed: pass a valid datatype", prefix);
  if (!type->is_committed)
    return errors_describe_error(MPI_ERR_TYPE, "the %stype was never committed: call MPI_Type_commit", prefix);
  if (side->peer != MPI_PROC_NULL && (typed_buffer_is_null(side->buffer) || side->buffer.address == MPI_IN_PLACE))
    return errors_describe_error(MPI_ERR_BUFFER, "%sbuf is %s, but %scount is %d: pass the address of the data", prefix,
                                 side->buffer.address == nullptr ? "a null pointer" : "MPI_IN_PLACE", prefix,
                                 (int)side->buffer.count);
  return MPI_SUCCESS;
}

/* Any other datatype is packed when the send is posted, which precedes the receive. */
static void copy_send_buffer(struct exchange* exchange)
{
  struct typed_buffer* buffer = &exchange->send.buffer;
  int64_t byte_count = typed_buffer_get_size(*buffer);
  if (byte_count == 0 || !datatype_is_one_run(buffer->type, byte_count) || exchange->send.peer == MPI_PROC_NULL)
    return;
  exchange->send_copy = g_malloc((size_t)byte_count);
  packing_pack_bytes(*buffer, 0, byte_count, exchange->send_copy);
  buffer->address = (char*)exchange->send_copy - buffer->type->true_lower_bound;
}

static int free_send_copy(void* send_copy, [[maybe_unused]] MPI_Status* status)
{
  g_free(send_copy);
  return MPI_SUCCESS;
}

static bool is_self_exchange(const struct exchange* exchange)
{
  const struct communicator* communicator = exchange->send.communicator;
  return !communicator->is_inter && exchange->send.peer == communicator->rank &&
         exchange->receive.peer == communicator->rank;
}

/* SMPI replaces an exchange with the calling rank by a copy, which is right only if the two sides match each other. */
static bool is_copy_equivalent(const struct exchange* exchange)
{
  const struct transfer_arguments* send = &exchange->send;
  const struct transfer_arguments* receive = &exchange->receive;
  int64_t capacity = typed_buffer_get_size(receive->buffer);
  if ((receive->tag != MPI_ANY_TAG && receive->tag != send->tag) || typed_buffer_get_size(send->buffer) > capacity ||
      capacity > INT_MAX)
    return false;
  if (send->buffer.type != receive->buffer.type && send->buffer.type->is_predefined &&
      receive->buffer.type->is_predefined)
    return false;
  MPI_Comm transport = send->communicator->transport;
  sim_messages_open_mailboxes(transport, transfers_get_transport_rank(send->communicator, send->peer));
  return !sim_messages_has_self_transfer(transport);
}

/* SimGrid 4 rejects two buffers with the same address, even if one of them is unused. */
static int exchange_in_smpi(const struct exchange* exchange, MPI_Status* status)
{
  int world_rank = ranks_get_running()->world_rank;
  struct staged_buffer send_buffer;
  struct staged_buffer receive_buffer;
  struct transfer send = transfers_stage_buffer(&exchange->send, &send_buffer);
  struct transfer receive = transfers_stage_buffer(&exchange->receive, &receive_buffer);
  bool has_send = send.peer != MPI_PROC_NULL;
  bool has_receive = receive.peer != MPI_PROC_NULL;
  MPI_Status smpi_status = {};
  communicator_take_transport_error();
  receivers_begin_receive(world_rank, receive.comm);
  PMPI_Sendrecv(has_send ? send.buffer : nullptr, has_send ? send.count : 0, send.type, send.peer, send.tag,
                has_receive ? receive.buffer : nullptr, has_receive ? receive.count : 0, receive.type, receive.peer,
                receive.tag, send.comm, &smpi_status);
  receivers_end_receive(world_rank);
  if (is_self_exchange(exchange)) {
    smpi_status.MPI_SOURCE = receive.peer;
    smpi_status.MPI_TAG = send.tag;
  }
  staging_end_transfer(&send_buffer, 0);
  g_free(exchange->send_copy);
  return transfers_end_blocking_receive(&exchange->receive, &receive_buffer, smpi_status, status);
}

static struct request* post_send(const struct exchange* exchange)
{
  struct request* request = request_new(exchange->send.communicator, free_send_copy, exchange->send_copy);
  transfers_post_part(request, &exchange->send, false);
  return request;
}

static int exchange_as_request(const struct exchange* exchange, MPI_Request* handle, MPI_Status* status)
{
  struct request* request = post_send(exchange);
  transfers_post_part(request, &exchange->receive, false);
  return request_wait_or_publish(request, handle, status);
}

static int read_exchange(const struct call* call, enum transfer_mode mode, struct exchange* exchange)
{
  *exchange = (struct exchange){read_side(call, mode), read_side(call, TRANSFER_RECEIVE)};
  int error = validate_side(&exchange->send, "send");
  if (error == MPI_SUCCESS)
    error = validate_side(&exchange->receive, "recv");
  if (error == MPI_SUCCESS && exchange->send.buffer.address == exchange->receive.buffer.address &&
      exchange->receive.peer != MPI_PROC_NULL)
    copy_send_buffer(exchange);
  return error;
}

int exchanges_post_synchronous_send(const struct call* call, struct request** send)
{
  struct exchange exchange;
  int error = read_exchange(call, TRANSFER_SYNCHRONOUS, &exchange);
  if (error == MPI_SUCCESS)
    *send = post_send(&exchange);
  return error;
}

call_result exchanges_run_call(const struct call* call, enum transfer_mode mode)
{
  struct exchange exchange;
  int error = read_exchange(call, mode, &exchange);
  if (error != MPI_SUCCESS)
    return error;
  MPI_Request* handle = call_get_pointer(call, P_NEW_REQUEST);
  int receiver = transfers_get_receiver(&exchange.send);
  if (handle != nullptr || mode != TRANSFER_STANDARD || !transfers_fits_smpi_status(&exchange.receive) ||
      (is_self_exchange(&exchange) && !is_copy_equivalent(&exchange)) ||
      (receiver != NO_RANK && !receivers_begin_send(receiver)))
    return exchange_as_request(&exchange, handle, call_get_statuses(call));
  error = exchange_in_smpi(&exchange, call_get_statuses(call));
  if (receiver != NO_RANK)
    receivers_end_send(receiver);
  return error;
}

static call_result handle_exchange(const struct call* call)
{
  return exchanges_run_call(call, TRANSFER_STANDARD);
}

void exchanges_install_calls(void)
{
  static const enum call_id ids[] = {CALL_Sendrecv, CALL_Sendrecv_replace, CALL_Isendrecv, CALL_Isendrecv_replace};
  for (size_t i = 0; i < G_N_ELEMENTS(ids); i++)
    pipeline_set_handler(STAGE_CONFORMANCE, ids[i], handle_exchange);
}
