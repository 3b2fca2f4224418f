#include "runtime/conformance/point_to_point/persistent.h"

#include "runtime/conformance/environment/errors.h"
#include "runtime/conformance/point_to_point/buffered_sends.h"
#include "runtime/conformance/point_to_point/receivers.h"
#include "runtime/conformance/requests/request_array.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/objects/status.h"
#include "runtime/simgrid/sim_settings.h"

static int free_arguments(struct request* request)
{
  object_unref(persistent_get_arguments(request)->buffer.type);
  g_clear_pointer(&request->data, g_free);
  return MPI_SUCCESS;
}

static enum transfer_mode get_transfer_mode(const struct call* call)
{
  if (call_has_parameter(call, P_SOURCE))
    return TRANSFER_RECEIVE;
  if (call_row_has_flag(call->row, FLAG_BUFFERED))
    return TRANSFER_BUFFERED;
  return call_row_has_flag(call->row, FLAG_MAY_BUFFER) ? TRANSFER_STANDARD : TRANSFER_SYNCHRONOUS;
}

static call_result handle_init(const struct call* call)
{
  static const struct request_methods methods = {transfers_cancel_request, nullptr, free_arguments};
  bool is_send = call_has_parameter(call, P_DESTINATION);
  struct transfer_arguments arguments =
      transfers_make_arguments(get_transfer_mode(call), call_get_pointer(call, is_send ? P_SEND_BUFFER : P_RECV_BUFFER),
                               call_get_int(call, P_COUNT), call_get_pointer(call, P_BUFFER_TYPE),
                               call_get_int(call, is_send ? P_DESTINATION : P_SOURCE), call_get_int(call, P_TAG),
                               call_get_pointer(call, P_COMM));
  object_ref(arguments.buffer.type);
  struct request* request = request_new(arguments.communicator, nullptr, g_memdup2(&arguments, sizeof arguments));
  request->header.state = REQUEST_INACTIVE;
  request->is_persistent = true;
  request->methods = &methods;
  return request_wait_or_publish(request, call_get_pointer(call, P_NEW_REQUEST), MPI_STATUS_IGNORE);
}

static int validate_start(struct request* request, int index)
{
  if (request == nullptr || !request->is_persistent)
    return errors_describe_error(MPI_ERR_REQUEST, "the request at index %d is not persistent", index);
  const struct transfer_arguments* arguments = persistent_get_arguments(request);
  int error = MPI_SUCCESS;
  if (request->header.state != REQUEST_INACTIVE)
    error = errors_describe_error(MPI_ERR_REQUEST, "the request at index %d is active", index);
  else if (arguments->mode == TRANSFER_BUFFERED)
    error = buffered_sends_prepare_send(arguments->buffer, arguments->peer);
  if (error != MPI_SUCCESS)
    errors_set_owner(request->error_owner);
  return error;
}

/* Activates `request`. Returns the transfer that SMPI must start, or MPI_REQUEST_NULL if there is none. */
static MPI_Request prepare_start(struct request* request)
{
  const struct transfer_arguments* arguments = persistent_get_arguments(request);
  int receiver = transfers_get_receiver(arguments);
  request_restart(request);
  if (arguments->peer == MPI_PROC_NULL) {
    request->status = status_make_null_process();
    return MPI_REQUEST_NULL;
  }
  if (receiver != NO_RANK && !receivers_begin_send(receiver)) {
    transfers_post_part(request, arguments, false);
    return MPI_REQUEST_NULL;
  }
  struct staged_buffer staged;
  struct transfer transfer = transfers_stage_buffer(arguments, &staged);
  transfers_add_part(request, arguments, sim_transfer_prepare(&transfer), staged, true);
  return request->parts[0].transfer;
}

static void end_start(const struct request* request)
{
  int receiver = transfers_get_receiver(persistent_get_arguments(request));
  if (receiver != NO_RANK && request->parts[0].is_traced)
    receivers_end_send(receiver);
}

static int start_request(MPI_Request* handle)
{
  int error = request_array_validate_handles(1, handle);
  if (error == MPI_SUCCESS)
    error = validate_start(request_from_handle(*handle), 0);
  if (error != MPI_SUCCESS)
    return error;
  struct request* request = request_from_handle(*handle);
  MPI_Request transfer = prepare_start(request);
  if (transfer == MPI_REQUEST_NULL)
    return MPI_SUCCESS;
  receivers_begin_receive(request->world_rank, persistent_get_arguments(request)->communicator->transport);
  PMPI_Start(&transfer);
  receivers_end_receive(request->world_rank);
  end_start(request);
  return MPI_SUCCESS;
}

/* The requests before an invalid one are started. */
static int start_together(int count, MPI_Request* handles, struct receiver* own)
{
  g_autofree MPI_Request* transfers = g_new(MPI_Request, count + 1);
  int transfer_count = 0;
  int started_count = 0;
  int error = MPI_SUCCESS;
  own->is_starting = true;
  for (; started_count < count; started_count++) {
    struct request* request = request_from_handle(handles[started_count]);
    error = validate_start(request, started_count);
    if (error != MPI_SUCCESS)
      break;
    transfers[transfer_count] = prepare_start(request);
    transfer_count += transfers[transfer_count] != MPI_REQUEST_NULL;
  }
  PMPI_Startall(transfer_count, transfers);
  own->is_starting = false;
  for (int i = 0; i < started_count; i++)
    end_start(request_from_handle(handles[i]));
  return error;
}

static const struct transfer_arguments* find_receive(MPI_Request handle)
{
  const struct request* request = request_from_handle(handle);
  const struct transfer_arguments* arguments =
      request != nullptr && request->is_persistent ? persistent_get_arguments(request) : nullptr;
  return arguments != nullptr && arguments->mode == TRANSFER_RECEIVE ? arguments : nullptr;
}

/* Whether two receives among `handles` may match the same message, or one of them several tags. */
static bool has_ambiguous_receives(int count, const MPI_Request* handles)
{
  for (int i = 0; i < count; i++) {
    const struct transfer_arguments* receive = find_receive(handles[i]);
    if (receive != nullptr && receive->tag == MPI_ANY_TAG)
      return true;
    for (int j = 0; receive != nullptr && j < i; j++) {
      const struct transfer_arguments* earlier = find_receive(handles[j]);
      if (earlier != nullptr && earlier->tag == receive->tag &&
          (earlier->peer == receive->peer || earlier->peer == MPI_ANY_SOURCE || receive->peer == MPI_ANY_SOURCE))
        return true;
    }
  }
  return false;
}

/* A receive may depend on the messages that the previous one leaves: to skip a gap, or to stay in order with eager
 * sends. */
static int start_all(int count, MPI_Request* handles)
{
  int error = request_array_validate_handles(count, handles);
  struct receiver* own = &receivers[ranks_get_running()->world_rank];
  if (error == MPI_SUCCESS && own->gaps == nullptr &&
      !(sim_settings.has_eager_sends && has_ambiguous_receives(count, handles)))
    return start_together(count, handles, own);
  for (int i = 0; i < count && error == MPI_SUCCESS; i++)
    error = start_request(&handles[i]);
  return error;
}

void persistent_install_calls(void)
{
  for (enum call_id id = 0; id < CALL_COUNT; id++) {
    if (call_rows[id].attributes.call_class == CLASS_PERSISTENT)
      pipeline_set_handler(STAGE_CONFORMANCE, id, handle_init);
  }
  PIPELINE_IMPLEMENT(Start, start_request);
  PIPELINE_IMPLEMENT(Startall, start_all);
}
