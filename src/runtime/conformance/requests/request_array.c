#include "runtime/conformance/requests/request_array.h"

#include "runtime/conformance/environment/errors.h"
#include "runtime/objects/status.h"
#include "runtime/state/ranks.h"

static inline int validate_handle(const MPI_Request* handles, int index, int world_rank)
{
  const struct request* request = request_from_handle(handles[index]);
  return handles[index] == MPI_REQUEST_NULL || LIKELY(request != nullptr && request->world_rank == world_rank)
             ? MPI_SUCCESS
             : errors_describe_error(MPI_ERR_REQUEST, "the handle at index %d is not a request of this rank", index);
}

int request_array_validate_handles(int count, const MPI_Request* handles)
{
  int world_rank = ranks_get_current()->world_rank;
  int error = MPI_SUCCESS;
  for (int i = 0; i < count && error == MPI_SUCCESS; i++)
    error = validate_handle(handles, i, world_rank);
  return error;
}

/* SMPI blocks on the request of a collective even if another request is complete. Only a transfer that the request's
 * owner has posted can be a collective, or be finished outside these calls. */
static inline MPI_Request get_traced_transfer(const struct request* request, bool waits_for_all)
{
  const struct request_part* part = &request->first_part;
  if (request->part_count != 1 || !part->is_traced || (!waits_for_all && request->event_count != 0))
    return MPI_REQUEST_NULL;
  if (UNLIKELY(part->buffer.original.type == nullptr) &&
      (sim_transfer_is_finished(part->transfer) || (!waits_for_all && sim_transfer_is_collective(part->transfer))))
    return MPI_REQUEST_NULL;
  return part->transfer;
}

int request_array_init(struct request_array* array, int count, MPI_Request* handles, bool waits_for_all)
{
  bool is_embedded = count <= EMBEDDED_REQUEST_COUNT;
  array->count = count;
  array->handles = handles;
  array->requests = is_embedded ? array->embedded_requests : g_new(struct request*, count);
  array->transfers = is_embedded ? array->embedded_transfers : g_new(MPI_Request, count);
  array->statuses = is_embedded ? array->embedded_statuses : g_new(MPI_Status, count);
  array->active_count = array->transfer_count = array->complete_count = 0;
  int world_rank = ranks_get_current()->world_rank;
  for (int i = 0; i < count; i++) {
    int error = validate_handle(handles, i, world_rank);
    if (error != MPI_SUCCESS)
      return error;
    struct request* request = (struct request*)handles[i];
    bool is_active = request != nullptr && request->header.state != REQUEST_INACTIVE;
    array->requests[i] = is_active ? request : nullptr;
    array->transfers[i] = is_active ? get_traced_transfer(request, waits_for_all) : MPI_REQUEST_NULL;
    array->active_count += is_active;
    array->transfer_count += array->transfers[i] != MPI_REQUEST_NULL;
    array->complete_count += is_active && request->header.state == REQUEST_COMPLETE;
  }
  return MPI_SUCCESS;
}

void request_array_destroy(struct request_array* array)
{
  if (array->count <= EMBEDDED_REQUEST_COUNT)
    return;
  g_free((void*)array->requests);
  g_free((void*)array->transfers);
  g_free(array->statuses);
}

int request_array_collect_results(struct request_array* array, bool waits_for_all)
{
  int complete_count = 0;
  for (int i = 0; i < array->count; i++) {
    struct request* request = array->requests[i];
    MPI_Request transfer = request != nullptr ? get_traced_transfer(request, waits_for_all) : MPI_REQUEST_NULL;
    if (request != nullptr && (transfer == MPI_REQUEST_NULL || sim_transfer_is_finished(transfer)))
      complete_count += request_poll(request);
  }
  return complete_count;
}

/* SMPI's MPI_Testany ignores the sends that it has buffered, and MPI_PROC_NULL. */
static bool has_failed_test(const struct request_array* array, int index)
{
  const struct request_part* part = &array->requests[index]->first_part;
  return array->transfers[index] != MPI_REQUEST_NULL &&
         (part->sets_status ? part->peer != MPI_PROC_NULL : sim_transfer_has_activity(part->transfer));
}

int request_array_poll_any(struct request_array* array, bool follows_smpi_test)
{
  for (int i = 0; i < array->count; i++) {
    if (array->requests[i] != nullptr && !(follows_smpi_test && has_failed_test(array, i)) &&
        request_poll(array->requests[i]))
      return i;
  }
  return MPI_UNDEFINED;
}

void request_array_wait_for_any(struct request_array* array)
{
  g_autofree struct request** active = g_new(struct request*, array->active_count);
  int active_count = 0;
  for (int i = 0; i < array->count; i++) {
    if (array->requests[i] != nullptr)
      active[active_count++] = array->requests[i];
  }
  engine_wait_for_any(active, active_count);
}

/* An erroneous program may list a request twice, so its handle is looked up again. */
int request_array_report_request(struct request_array* array, int index, MPI_Status* status)
{
  struct request* request = request_from_handle(array->handles[index]);
  if (request == nullptr || request->header.state != REQUEST_COMPLETE) {
    if (request == nullptr)
      array->handles[index] = MPI_REQUEST_NULL;
    if (status != MPI_STATUS_IGNORE)
      *status = status_make_empty();
    return MPI_SUCCESS;
  }
  int error = request_get_result(request, status);
  request->header.state = REQUEST_INACTIVE;
  if (request->is_persistent)
    return error;
  array->handles[index] = MPI_REQUEST_NULL;
  int release_error = request_release_handle(request);
  return error != MPI_SUCCESS ? error : release_error;
}
