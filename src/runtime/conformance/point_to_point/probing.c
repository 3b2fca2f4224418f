#include "runtime/conformance/point_to_point/probing.h"

#include "common/mpi/constants.h"
#include "runtime/conformance/environment/errors.h"
#include "runtime/conformance/point_to_point/receivers.h"
#include "runtime/conformance/point_to_point/transfers.h"
#include "runtime/intercept/module_header.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/objects/status.h"
#include "runtime/simgrid/sim_control.h"
#include "runtime/simgrid/sim_settings.h"

struct matched_message {
  struct mpi_object object;
  struct communicator* communicator;
  MPI_Request send;
  int source;
  int tag;
};

/* An epoch ends whenever a blocking probe sees that the simulation still progresses. */
static struct probing {
  int polling_count; /* the ranks that poll in a blocking probe */
  int stalled_count; /* those of them that have failed in this epoch */
  uint64_t epoch;
} probing;

static void destroy_message(struct mpi_object* object)
{
  object_unref(((struct matched_message*)object)->communicator);
}

static MPI_Message create_message(struct communicator* communicator, MPI_Request send, MPI_Status status)
{
  static const struct object_class message_class = {KIND_MATCHED_MESSAGE, destroy_message};
  struct matched_message* message = object_new(&message_class, sizeof *message);
  *message =
      (struct matched_message){message->object, object_ref(communicator), send, status.MPI_SOURCE, status.MPI_TAG};
  sim_messages_hold_message(send, communicator->transport);
  return object_publish_handle(message);
}

bool probing_find_message(struct communicator* communicator, int source, int tag, MPI_Message* message,
                          MPI_Status* status)
{
  struct transfer_result found;
  MPI_Request send =
      receivers_find_message(communicator, transfers_get_transport_rank(communicator, source), tag, &found);
  if (send == nullptr)
    return false;
  MPI_Status result = {.MPI_SOURCE = found.source - communicator->peer_offset, .MPI_TAG = found.tag};
  status_set_byte_count(&result, found.byte_count);
  if (status != MPI_STATUS_IGNORE)
    status_copy_result(status, result);
  if (message != nullptr)
    *message = create_message(communicator, send, result);
  return true;
}

static bool poll_for_message(struct communicator* communicator, int source, int tag, MPI_Message* message,
                             MPI_Status* status)
{
  int world_rank = ranks_get_running()->world_rank;
  int flag = 0;
  receivers_begin_receive(world_rank, communicator->transport);
  PMPI_Iprobe(transfers_get_transport_rank(communicator, source), tag, communicator->transport, &flag,
              MPI_STATUS_IGNORE);
  receivers_end_receive(world_rank);
  return flag != 0 && probing_find_message(communicator, source, tag, message, status);
}

static void begin_epoch(void)
{
  probing.epoch++;
  probing.stalled_count = 0;
}

static void park_rank(int world_rank)
{
  struct wakeup* wakeup = engine_get_wakeup(world_rank);
  probing.polling_count--;
  probing.stalled_count--;
  receivers[world_rank].is_parked = true;
  sim_wakeup_wait_for_transfers(wakeup, nullptr, 0);
  receivers[world_rank].is_parked = false;
  probing.polling_count++;
  begin_epoch();
}

/* Each other polling rank has one action. A rank that is about to run has none, so a stall is confirmed by a second
 * poll. A send that has begun is posted before its sender can block. */
static void wait_for_message(struct communicator* communicator, int source, int tag, MPI_Message* message,
                             MPI_Status* status)
{
  int world_rank = ranks_get_running()->world_rank;
  uint64_t stalled_epoch = probing.epoch;
  probing.polling_count++;
  begin_epoch();
  while (!poll_for_message(communicator, source, tag, message, status)) {
    if (sim_control_count_activities() >= probing.polling_count) {
      begin_epoch();
    } else if (stalled_epoch != probing.epoch) {
      stalled_epoch = probing.epoch;
      probing.stalled_count++;
    } else if (probing.stalled_count == probing.polling_count) {
      engine_get_wakeup(world_rank)->is_signalled = false;
      if (probing_find_message(communicator, source, tag, message, status))
        break;
      park_rank(world_rank);
    }
    if (sim_settings.probe_seconds == 0)
      engine_delay_poll(world_rank);
  }
  probing.polling_count--;
  begin_epoch();
}

/* Returns the caller's MPI_MESSAGE_NO_PROC, which in SMPI's mpi.h equals MPI_MESSAGE_NULL. */
static MPI_Message get_null_process_message(const struct call* call)
{
  return call_is_fortran(call) || module_header_is_used_by_caller(call) ? (MPI_Message)smpi_leaks_MPI_MESSAGE_NO_PROC
                                                                        : MPI_MESSAGE_NULL;
}

static call_result handle_probe(const struct call* call)
{
  struct communicator* communicator = communicator_from_handle(call_get_pointer(call, P_COMM));
  int source = call_get_int(call, P_SOURCE);
  int tag = call_get_int(call, P_TAG);
  int* flag = call_get_pointer(call, P_FLAG);
  MPI_Message* message = call_get_pointer(call, P_NEW_MESSAGE);
  MPI_Status* status = call_get_statuses(call);
  if (message != nullptr)
    *message = source == MPI_PROC_NULL ? get_null_process_message(call) : MPI_MESSAGE_NULL;
  if (source == MPI_PROC_NULL && status != MPI_STATUS_IGNORE)
    status_copy_result(status, status_make_null_process());
  if (flag != nullptr)
    *flag = source == MPI_PROC_NULL || poll_for_message(communicator, source, tag, message, status);
  else if (source != MPI_PROC_NULL)
    wait_for_message(communicator, source, tag, message, status);
  return MPI_SUCCESS;
}

static struct request* post_matched_receive(const struct matched_message* message, struct transfer_arguments* arguments)
{
  struct request* request = request_new(message == nullptr ? nullptr : message->communicator, nullptr, nullptr);
  if (message == nullptr) {
    request->status = status_make_null_process();
    return request;
  }
  struct staged_buffer staged;
  struct transfer transfer = transfers_stage_buffer(arguments, &staged);
  transfers_add_part(request, arguments, sim_messages_receive_held_message(message->send, &transfer), staged, true);
  return request;
}

static call_result handle_matched_receive(const struct call* call)
{
  MPI_Message* handle = call_get_pointer(call, P_FREE_MESSAGE);
  MPI_Request* request_handle = call_get_pointer(call, P_NEW_REQUEST);
  struct matched_message* message = object_from_handle(KIND_MATCHED_MESSAGE, *handle);
  if (*handle == MPI_MESSAGE_NULL && get_null_process_message(call) != MPI_MESSAGE_NULL)
    return errors_describe_error(MPI_ERR_REQUEST, "message is MPI_MESSAGE_NULL: pass the result of a matched probe");
  struct transfer_arguments arguments = {TRANSFER_RECEIVE,
                                         typed_buffer_from_arguments(call_get_pointer(call, P_RECV_BUFFER),
                                                                     call_get_int(call, P_COUNT),
                                                                     call_get_pointer(call, P_BUFFER_TYPE)),
                                         MPI_PROC_NULL};
  if (message != nullptr)
    arguments = (struct transfer_arguments){TRANSFER_RECEIVE, arguments.buffer, message->source, message->tag,
                                            message->communicator};
  if (message != nullptr && typed_buffer_is_null(arguments.buffer)) {
    errors_set_owner(message->communicator);
    return errors_describe_error(MPI_ERR_BUFFER, "buf is a null pointer, but count is %d", (int)arguments.buffer.count);
  }
  struct request* request = post_matched_receive(message, &arguments);
  if (message != nullptr)
    object_release_handle(message);
  *handle = MPI_MESSAGE_NULL;
  /* This ends the link that a trace has for the send. */
  if (request_handle == nullptr && message != nullptr)
    PMPI_Wait(&(MPI_Request){request->parts[0].transfer}, MPI_STATUS_IGNORE);
  return request_wait_or_publish(request, request_handle, call_get_statuses(call));
}

void probing_init(void)
{
  probing = (struct probing){};
  for (enum call_id id = 0; id < CALL_COUNT; id++) {
    if (call_rows[id].attributes.call_class == CLASS_PROBE)
      pipeline_set_handler(STAGE_CONFORMANCE, id, handle_probe);
  }
  pipeline_set_handler(STAGE_CONFORMANCE, CALL_Mrecv, handle_matched_receive);
  pipeline_set_handler(STAGE_CONFORMANCE, CALL_Imrecv, handle_matched_receive);
}
