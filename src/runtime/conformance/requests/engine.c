#include "runtime/conformance/requests/engine.h"

#include "runtime/conformance/environment/errors.h"
#include "runtime/objects/status.h"
#include "runtime/simgrid/activities.h"
#include "runtime/simgrid/sim_control.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/state/pool/object_pool.h"
#include "runtime/state/ranks.h"

struct rank_state {
  struct wakeup wakeup;
  int failed_poll_count;
  size_t pending_transfer_count; /* see activities_release_tested_transfers */
};

static struct engine {
  struct rank_state* ranks; /* by world rank */
  struct object_pool pool;
  void (*on_completion)(struct request* request);
} engine;

void engine_init(int rank_count)
{
  engine.ranks = g_new0(struct rank_state, rank_count);
}

void engine_destroy(void)
{
  g_free(engine.ranks);
  object_pool_destroy(&engine.pool);
  engine = (struct engine){};
}

void engine_set_completion_callback(void (*callback)(struct request* request))
{
  engine.on_completion = callback;
}

struct wakeup* engine_get_wakeup(int world_rank)
{
  return &engine.ranks[world_rank].wakeup;
}

void engine_delay_poll(int world_rank)
{
  int* count = &engine.ranks[world_rank].failed_poll_count;
  *count += *count == 0 || sim_settings.grows_poll_times;
  sim_control_pause_call(*count * sim_settings.test_seconds);
}

void engine_reset_delay(int world_rank)
{
  engine.ranks[world_rank].failed_poll_count = 0;
  activities_release_tested_transfers(&engine.ranks[world_rank].pending_transfer_count);
}

int engine_describe_transport_error(int error)
{
  return errors_describe_error(error, error == MPI_ERR_TRUNCATE
                                          ? "the message is longer than the receive buffer"
                                          : "the datatype of the message differs from that of the receive");
}

static void destroy_request(struct mpi_object* object)
{
  struct request* request = (struct request*)object;
  if (request->parts != &request->first_part)
    g_free(request->parts);
  g_free(request->schedule);
  object_unref(request->error_owner);
}

static void free_request_memory(struct mpi_object* object)
{
  object_pool_free(&engine.pool, object);
}

struct request* request_new(void* error_owner, request_finisher* finish, void* state)
{
  static const struct object_class request_class = {KIND_REQUEST, destroy_request, free_request_memory};
  static const struct request_methods no_methods = {};
  struct request* request = object_pool_allocate(&engine.pool, sizeof *request);
  *request = (struct request){.header.object = {OBJECT_MAGIC, .reference_count = 1, .object_class = &request_class},
                              .header.state = REQUEST_PENDING,
                              .world_rank = ranks_get_running()->world_rank,
                              .part_capacity = 1,
                              .status = status_make_empty(),
                              .parts = &request->first_part,
                              .error_owner = error_owner == nullptr ? nullptr : object_ref(error_owner),
                              .finish = finish,
                              .data = state,
                              .methods = &no_methods};
  return request;
}

void request_restart(struct request* request)
{
  request->header.state = REQUEST_PENDING;
  request->header.is_cancelled = request->has_transport_error = false;
  request->error = MPI_SUCCESS;
  request->status = status_make_empty();
}

[[gnu::noinline]] static void grow_parts(struct request* request)
{
  bool is_embedded = request->parts == &request->first_part;
  request->part_capacity *= 2;
  request->parts = g_renew(struct request_part, is_embedded ? nullptr : request->parts, request->part_capacity);
  if (is_embedded)
    request->parts[0] = request->first_part;
}

void request_add_part(struct request* request, struct request_part part)
{
  if (UNLIKELY(request->part_count == request->part_capacity))
    grow_parts(request);
  request->parts[request->part_count++] = part;
}

/* SMPI does not copy the buffer of an empty send, but frees it if the message is never received. */
struct transfer engine_stage_transfer(enum transfer_mode mode, struct typed_buffer buffer, MPI_Comm transport,
                                      int transport_rank, int tag, struct staged_buffer* staged)
{
  *staged = mode == TRANSFER_RECEIVE ? staging_begin_receive(buffer) : staging_begin_send(buffer);
  struct transfer transfer = {mode,           staged->data, staged->count, staged->transport_type,
                              transport_rank, tag,          transport};
  if (UNLIKELY(typed_buffer_get_size(buffer) == 0) && mode != TRANSFER_RECEIVE) {
    transfer.buffer = nullptr;
    transfer.count = 0;
  }
  return transfer;
}

static void add_internal_transfer(struct request* request, enum transfer_mode mode, struct typed_buffer buffer,
                                  const struct communicator* communicator, int transport_rank, int tag)
{
  if (transport_rank == MPI_PROC_NULL)
    return;
  struct staged_buffer staged;
  struct transfer transfer = engine_stage_transfer(mode, buffer, communicator->transport, transport_rank, tag, &staged);
  request_add_part(request, (struct request_part){sim_transfer_post(&transfer), staged});
}

void request_add_send(struct request* request, struct typed_buffer buffer, struct communicator* communicator,
                      int transport_rank, int tag)
{
  add_internal_transfer(request, TRANSFER_STANDARD, buffer, communicator, transport_rank, tag);
}

void request_add_receive(struct request* request, struct typed_buffer buffer, struct communicator* communicator,
                         int transport_rank, int tag)
{
  add_internal_transfer(request, TRANSFER_RECEIVE, buffer, communicator, transport_rank, tag);
}

/* A persistent request is a part of one of SMPI's collectives, and no trace shows a wait for it. */
void request_add_smpi_request(struct request* request, MPI_Request smpi_request)
{
  if (smpi_request == MPI_REQUEST_NULL)
    return;
  bool is_traced = sim_transfer_is_collective(smpi_request) || !sim_transfer_is_persistent(smpi_request);
  request_add_part(request, (struct request_part){sim_transfer_ref(smpi_request), .is_traced = is_traced});
}

void request_add_event(struct request* request)
{
  request->event_count++;
}

void request_signal_event(struct request* request)
{
  if (--request->event_count == 0)
    sim_wakeup_signal(engine_get_wakeup(request->world_rank));
}

static void end_delay(void* request)
{
  if (engine.ranks != nullptr)
    request_signal_event(request);
}

void request_add_delay(struct request* request, double seconds)
{
  if (seconds <= 0)
    return;
  request_add_event(request);
  sim_control_start_timer(seconds, end_delay, request);
}

static void finish_last_part(struct request* request)
{
  struct request_part* part = &request->parts[--request->part_count];
  struct transfer_result result = sim_transfer_finish(part->transfer);
  if (part->buffer.original.type != nullptr)
    staging_end_transfer(&part->buffer, result.byte_count);
  if (UNLIKELY(result.error != MPI_SUCCESS)) {
    communicator_take_transport_error(); /* it must not become that of a later call */
    request->error = result.error;
    request->has_transport_error = true;
  }
  if (part->sets_status && !request->header.is_cancelled) {
    const struct communicator* communicator = request->error_owner;
    request->status.MPI_SOURCE = result.source - (result.source == MPI_PROC_NULL ? 0 : communicator->peer_offset);
    request->status.MPI_TAG = result.tag;
    status_set_byte_count(&request->status, result.byte_count);
  }
}

static void complete_request(struct request* request)
{
  request->header.state = REQUEST_COMPLETE;
  status_set_cancelled(&request->status, request->header.is_cancelled);
  if (request->finish != nullptr) {
    int error = request->finish(request->data, &request->status);
    if (request->error == MPI_SUCCESS)
      request->error = error;
  }
  if (UNLIKELY(request->schedule != nullptr))
    engine.on_completion(request);
}

bool request_poll(struct request* request)
{
  if (request->header.state != REQUEST_PENDING)
    return true;
  while (request->part_count != 0 && sim_transfer_is_complete(request->parts[request->part_count - 1].transfer))
    finish_last_part(request);
  if (request->part_count != 0 || request->event_count != 0)
    return false;
  complete_request(request);
  return true;
}

void request_wait(struct request* request)
{
  if (request->header.state != REQUEST_PENDING)
    return;
  while (request->part_count != 0)
    finish_last_part(request);
  while (UNLIKELY(request->event_count != 0)) {
    struct wakeup* wakeup = engine_get_wakeup(request->world_rank);
    wakeup->is_signalled = false;
    sim_wakeup_wait_for_transfers(wakeup, nullptr, 0);
  }
  complete_request(request);
}

/* A request cannot be complete before its last part is, so it suffices to wait for that one. */
void engine_wait_for_any(struct request* const* requests, int count)
{
  struct wakeup* wakeup = engine_get_wakeup(requests[0]->world_rank);
  g_autofree MPI_Request* transfers = g_new(MPI_Request, count);
  for (;;) {
    wakeup->is_signalled = false;
    int transfer_count = 0;
    bool is_any_complete = false;
    for (int i = 0; i < count; i++)
      is_any_complete |= request_poll(requests[i]);
    if (is_any_complete)
      return;
    for (int i = 0; i < count; i++) {
      if (requests[i]->part_count != 0)
        transfers[transfer_count++] = requests[i]->parts[requests[i]->part_count - 1].transfer;
      else
        wakeup->is_signalled |= requests[i]->event_count == 0;
    }
    sim_wakeup_wait_for_transfers(wakeup, transfers, transfer_count);
  }
}

int request_get_result(struct request* request, MPI_Status* status)
{
  MPI_Status result = request->status;
  int error = request->methods->query != nullptr ? request->methods->query(request, &result) : request->error;
  if (status != MPI_STATUS_IGNORE)
    status_copy_result(status, result);
  if (LIKELY(error == MPI_SUCCESS))
    return error;
  if (request->error_owner != nullptr)
    errors_set_owner(request->error_owner);
  return request->has_transport_error ? engine_describe_transport_error(error) : error;
}

int request_release_handle(struct request* request)
{
  request->header.object.handle_count--;
  int error = request->methods->release != nullptr ? request->methods->release(request) : MPI_SUCCESS;
  object_unref(request);
  return error;
}

int request_wait_or_publish(struct request* request, MPI_Request* handle, MPI_Status* status)
{
  if (handle != nullptr) {
    *handle = object_publish_handle(request);
    return MPI_SUCCESS;
  }
  request_wait(request);
  int error = request_get_result(request, status);
  object_unref(request);
  return error;
}
