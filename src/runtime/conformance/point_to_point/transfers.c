#include "runtime/conformance/point_to_point/transfers.h"

#include "runtime/conformance/point_to_point/buffered_sends.h"
#include "runtime/conformance/point_to_point/receivers.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/objects/status.h"
#include "runtime/simgrid/sim_control.h"
#include "runtime/simgrid/sim_settings.h"

const struct request_methods transfer_methods = {transfers_cancel_request};

int transfers_get_receiver(const struct transfer_arguments* arguments)
{
  return arguments->mode == TRANSFER_RECEIVE || arguments->peer < 0
             ? NO_RANK
             : arguments->communicator->peers->world_ranks[arguments->peer];
}

/* Eager messages have a mailbox of their own, so SMPI alone would not match in the order of posting. */
[[gnu::noinline]] static void preserve_order(struct transfer* receive, const struct transfer_arguments* arguments)
{
  const struct communicator* communicator = arguments->communicator;
  struct transfer_result found;
  sim_messages_order_receives(receive, typed_buffer_get_size(arguments->buffer));
  if (receive->tag == MPI_ANY_TAG &&
      receivers_find_message(communicator, receive->peer, receive->tag, &found) != nullptr && found.is_overtaken) {
    receive->peer = found.source;
    receive->tag = found.tag;
  }
}

/* With MPI_PROC_NULL the buffer may be null. */
struct transfer transfers_stage_buffer(const struct transfer_arguments* arguments, struct staged_buffer* staged)
{
  struct typed_buffer buffer = arguments->buffer;
  if (UNLIKELY(buffer.address == nullptr) && arguments->peer == MPI_PROC_NULL)
    buffer.count = 0;
  struct transfer transfer = engine_stage_transfer(
      arguments->mode, buffer, arguments->communicator->transport,
      transfers_get_transport_rank(arguments->communicator, arguments->peer), arguments->tag, staged);
  if (UNLIKELY(sim_settings.has_eager_sends) && transfer.mode == TRANSFER_RECEIVE && transfer.peer != MPI_PROC_NULL)
    preserve_order(&transfer, arguments);
  return transfer;
}

void transfers_add_part(struct request* request, const struct transfer_arguments* arguments, MPI_Request smpi_request,
                        struct staged_buffer staged, bool is_traced)
{
  request_add_part(request, (struct request_part){smpi_request, staged, is_traced, arguments->mode == TRANSFER_RECEIVE,
                                                  arguments->peer});
}

static MPI_Request post_traced_transfer(const struct transfer* transfer)
{
  static typeof(PMPI_Isend)* const send_functions[] = {
      [TRANSFER_STANDARD] = PMPI_Isend, [TRANSFER_BUFFERED] = PMPI_Ibsend, [TRANSFER_SYNCHRONOUS] = PMPI_Issend};
  MPI_Request request = MPI_REQUEST_NULL;
  if (transfer->mode == TRANSFER_RECEIVE)
    PMPI_Irecv(transfer->buffer, transfer->count, transfer->type, transfer->peer, transfer->tag, transfer->comm,
               &request);
  else
    send_functions[transfer->mode](transfer->buffer, transfer->count, transfer->type, transfer->peer, transfer->tag,
                                   transfer->comm, &request);
  /* SMPI's MPI_Ibsend rejects 2 GiB or more. */
  return LIKELY(request != MPI_REQUEST_NULL) ? sim_transfer_ref(request) : sim_transfer_post(transfer);
}

void transfers_post_part(struct request* request, const struct transfer_arguments* arguments, bool is_traced)
{
  struct staged_buffer staged;
  struct transfer transfer = transfers_stage_buffer(arguments, &staged);
  int receiver = transfers_get_receiver(arguments);
  if (receiver != NO_RANK && UNLIKELY(!receivers_begin_send(receiver))) {
    transfers_add_part(request, arguments, sim_messages_post_undeliverable(&transfer), staged, false);
    return;
  }
  if (arguments->mode == TRANSFER_RECEIVE)
    receivers_begin_receive(request->world_rank, transfer.comm);
  MPI_Request smpi_request = is_traced ? post_traced_transfer(&transfer) : sim_transfer_post(&transfer);
  if (receiver != NO_RANK)
    receivers_end_send(receiver);
  receivers_end_receive(request->world_rank);
  transfers_add_part(request, arguments, smpi_request, staged, is_traced);
}

int transfers_cancel_request(struct request* request)
{
  if (request->part_count != 1 || request->parts[0].peer == MPI_PROC_NULL || request->event_count != 0)
    return MPI_SUCCESS;
  const struct request_part* part = &request->parts[0];
  const struct communicator* communicator = request->error_owner;
  sim_control_pause_call(0);
  if (!part->sets_status) {
    sim_messages_open_mailboxes(communicator->transport, transfers_get_transport_rank(communicator, part->peer));
    request->header.is_cancelled = receivers_cancel_send(communicator->peers->world_ranks[part->peer], part->transfer);
  } else if (!sim_transfer_is_matched(part->transfer)) {
    sim_transfer_cancel_receive(part->transfer);
    request->header.is_cancelled = true;
  }
  if (request->header.is_cancelled)
    request_wait(request);
  return MPI_SUCCESS;
}

static int prepare_transfer(const struct transfer_arguments* arguments)
{
  return arguments->mode == TRANSFER_BUFFERED ? buffered_sends_prepare_send(arguments->buffer, arguments->peer)
                                              : MPI_SUCCESS;
}

/* A null `handle` makes it blocking. */
static int run_as_request(const struct transfer_arguments* arguments, MPI_Request* handle, MPI_Status* status)
{
  struct request* request = request_new(arguments->communicator, nullptr, nullptr);
  request->methods = &transfer_methods;
  transfers_post_part(request, arguments, handle != nullptr);
  return request_wait_or_publish(request, handle, status);
}

HOT_PATH static int start_transfer(struct transfer_arguments arguments, MPI_Request* handle)
{
  *handle = MPI_REQUEST_NULL;
  int error = prepare_transfer(&arguments);
  return error != MPI_SUCCESS ? error : run_as_request(&arguments, handle, MPI_STATUS_IGNORE);
}

static int send_message(struct transfer_arguments arguments, typeof(PMPI_Send)* transport_function)
{
  int error = prepare_transfer(&arguments);
  if (error != MPI_SUCCESS)
    return error;
  int receiver = transfers_get_receiver(&arguments);
  if (receiver != NO_RANK && UNLIKELY(!receivers_begin_send(receiver)))
    return run_as_request(&arguments, nullptr, MPI_STATUS_IGNORE);
  struct staged_buffer staged;
  struct transfer transfer = transfers_stage_buffer(&arguments, &staged);
  error =
      transport_function(transfer.buffer, transfer.count, transfer.type, transfer.peer, transfer.tag, transfer.comm);
  if (receiver != NO_RANK)
    receivers_end_send(receiver);
  staging_end_transfer(&staged, 0);
  return error;
}

int transfers_end_blocking_receive(const struct transfer_arguments* arguments, struct staged_buffer* staged,
                                   MPI_Status smpi_status, MPI_Status* status)
{
  int error = communicator_take_transport_error();
  MPI_Status result = status_make_null_process();
  if (arguments->peer != MPI_PROC_NULL) {
    result.MPI_SOURCE = smpi_status.MPI_SOURCE - arguments->communicator->peer_offset;
    result.MPI_TAG = smpi_status.MPI_TAG;
    result.count = smpi_status.count;
  }
  staging_end_transfer(staged, status_get_byte_count(&result));
  if (status != MPI_STATUS_IGNORE)
    status_copy_result(status, result);
  return LIKELY(error == MPI_SUCCESS) ? error : engine_describe_transport_error(error);
}

static int receive_message(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
                           MPI_Status* status)
{
  struct transfer_arguments arguments =
      transfers_make_arguments(TRANSFER_RECEIVE, buffer, count, type, source, tag, comm);
  if (UNLIKELY(!transfers_fits_smpi_status(&arguments)))
    return run_as_request(&arguments, nullptr, status);
  int world_rank = ranks_get_running()->world_rank;
  struct staged_buffer staged;
  struct transfer transfer = transfers_stage_buffer(&arguments, &staged);
  MPI_Status smpi_status = {};
  communicator_take_transport_error();
  receivers_begin_receive(world_rank, transfer.comm);
  PMPI_Recv(transfer.buffer, transfer.count, transfer.type, transfer.peer, transfer.tag, transfer.comm, &smpi_status);
  receivers_end_receive(world_rank);
  return transfers_end_blocking_receive(&arguments, &staged, smpi_status, status);
}

static int start_receive(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
                         MPI_Request* handle)
{
  return start_transfer(transfers_make_arguments(TRANSFER_RECEIVE, buffer, count, type, source, tag, comm), handle);
}

/* Defines the blocking send_`name` and the non-blocking start_`name`_send. */
#define DEFINE_SENDS(name, mode, transport_function)                                                                   \
  static int send_##name(const void* buffer, int count, MPI_Datatype type, int destination, int tag, MPI_Comm comm)    \
  {                                                                                                                    \
    return send_message(transfers_make_arguments(mode, buffer, count, type, destination, tag, comm),                   \
                        transport_function);                                                                           \
  }                                                                                                                    \
  static int start_##name##_send(const void* buffer, int count, MPI_Datatype type, int destination, int tag,           \
                                 MPI_Comm comm, MPI_Request* handle)                                                   \
  {                                                                                                                    \
    return start_transfer(transfers_make_arguments(mode, buffer, count, type, destination, tag, comm), handle);        \
  }

DEFINE_SENDS(standard, TRANSFER_STANDARD, PMPI_Send)
DEFINE_SENDS(buffered, TRANSFER_BUFFERED, PMPI_Bsend)
DEFINE_SENDS(synchronous, TRANSFER_SYNCHRONOUS, PMPI_Ssend)

void transfers_install_calls(void)
{
  PIPELINE_IMPLEMENT(Send, send_standard);
  PIPELINE_IMPLEMENT(Rsend, send_standard);
  PIPELINE_IMPLEMENT(Bsend, send_buffered);
  PIPELINE_IMPLEMENT(Ssend, send_synchronous);
  PIPELINE_IMPLEMENT(Isend, start_standard_send);
  PIPELINE_IMPLEMENT(Irsend, start_standard_send);
  PIPELINE_IMPLEMENT(Ibsend, start_buffered_send);
  PIPELINE_IMPLEMENT(Issend, start_synchronous_send);
  PIPELINE_IMPLEMENT(Recv, receive_message);
  PIPELINE_IMPLEMENT(Irecv, start_receive);
}
