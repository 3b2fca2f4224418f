/* The observers of the calls that start, cancel, complete and free requests. */
#include "runtime/checks/operations/operation.h"
#include "runtime/checks/operations/operations.h"
#include "runtime/intercept/argument_validation.h"
#include "runtime/intercept/check_stage.h"
#include "runtime/intercept/observers.h"
#include "runtime/objects/request_header.h"

#include <sys/single_threaded.h>

static struct operation* get_operation(const struct call* call, int index)
{
  return handles_get_operation(&call->context, call->requests[index]);
}

[[gnu::noinline]] static void grow_storage(struct request_storage* storage, int capacity)
{
  if (storage->capacity == 0)
    g_ptr_array_add(check_stage.request_storages, storage);
  storage->capacity = capacity;
  storage->requests = g_renew(slot_id, storage->requests, capacity);
}

[[gnu::cold, gnu::noinline]] static bool check_unknown_request(struct call* call, uintptr_t handle, int index)
{
  g_autofree char* name = call_has_parameter(call, P_COUNT) ? g_strdup_printf("element %d of array_of_requests", index)
                                                            : g_strdup("request");
  return argument_validation_check_handle(call, KIND_REQUEST, (const void*)handle, name);
}

/* `index` must have a live reference. */
static const struct request_header* get_request(const struct call* call, int index)
{
  return (const struct request_header*)handle_table_get_slot(call->requests[index])->handle;
}

/* The call overwrites the handles, so their slots are looked up before it. Returns false if it rejects the call. */
static bool find_request_slots(struct call* call)
{
  const void* array = call_get_pointer(call, P_REQUESTS);
  int count = array == nullptr ? 0 : MAX(call_get_int_or(call, P_COUNT, 1), 0);
  struct request_storage* storage = object_pool_allocate(&check_stage.request_storage_pool, sizeof *storage);
  if (storage->capacity < count)
    grow_storage(storage, count);
  call->request_storage = storage;
  call->requests = storage->requests;
  call->request_count = count;
  for (int i = 0; i < count; i++) {
    struct handle_argument request = call_get_handle_at(call, KIND_REQUEST, array, i);
    bool is_null = request.handle == 0;
    storage->requests[i] = is_null ? 0 : handles_check_use(&call->context, KIND_REQUEST, request);
    if (!is_null && UNLIKELY(storage->requests[i] == 0) && !check_unknown_request(call, request.handle, i)) {
      object_pool_free(&check_stage.request_storage_pool, storage);
      return false;
    }
  }
  return true;
}

/* The call starts the requests up to the first that it rejects. */
static void begin_start(struct call* call)
{
  if (!find_request_slots(call))
    return;
  int count = 0;
  for (; count < call->request_count && operation_is_persistent(get_operation(call, count)) &&
         get_request(call, count)->state == REQUEST_INACTIVE;
       count++)
    operation_restart(get_operation(call, count), &call->context);
  call->request_count = count;
}

static void end_start(struct call* call)
{
  for (int i = 0; i < call->request_count; i++) {
    if (operation_is_persistent(get_operation(call, i)))
      operation_record_return(get_operation(call, i), &call->context,
                              get_request(call, i)->state != REQUEST_INACTIVE ? OPERATION_PENDING : OPERATION_FAILED,
                              NO_RECEIVE_STATUS);
  }
  object_pool_free(&check_stage.request_storage_pool, call->request_storage);
}

static void begin_cancel(struct call* call)
{
  find_request_slots(call);
}

static void end_cancel(struct call* call)
{
  if (get_operation(call, 0) != nullptr && get_request(call, 0)->is_cancelled)
    operation_cancel(get_operation(call, 0));
  object_pool_free(&check_stage.request_storage_pool, call->request_storage);
}

static bool is_any_status_required(const struct call* call)
{
  for (int i = 0; operations_is_any_status_required(call->context.rank) && i < call->request_count; i++) {
    if (operation_is_status_required(get_operation(call, i)))
      return true;
  }
  return false;
}

HOT_PATH static void begin_completion(struct call* call)
{
  if (!find_request_slots(call))
    return;
  call->context.awaited = call->requests;
  call->context.awaited_count = call->request_count;
  bool waits_for_all =
      !call_has_parameter(call, P_FLAG) && !call_has_parameter(call, P_INDEX) && __libc_single_threaded;
  for (int i = waits_for_all ? call->request_count : 0; i-- > 0;) {
    if (get_operation(call, i) != nullptr)
      operation_check_before_wait(get_operation(call, i), &call->context);
  }
  call->statuses = call_get_statuses(call);
  if (call->statuses != nullptr || !is_any_status_required(call))
    return;

  struct request_storage* storage = call->request_storage;
  int count =
      call_has_parameter(call, P_INDEX) && !call_has_parameter(call, P_COMPLETED_COUNT) ? 1 : call->request_count;
  if (storage->status_capacity < count) {
    storage->status_capacity = count;
    storage->statuses = g_renew(MPI_Status, storage->statuses, count);
  }
  call_substitute_statuses(call, storage->statuses, count);
}

static struct receive_status get_receive_status(const struct call* call, int status_index)
{
  if (call->statuses == nullptr)
    return NO_RECEIVE_STATUS;
  const MPI_Status* status = &call->statuses[status_index];
  return (struct receive_status){status->MPI_SOURCE, status->MPI_TAG};
}

/* Does nothing unless the call has reported the request at `index` as complete. */
static void complete_request(struct call* call, int index, int status_index)
{
  slot_id id = call->requests[index];
  if (!handles_is_reference_live(&call->context, id))
    return;
  const MPI_Request* variable = (const MPI_Request*)call_get_pointer(call, P_REQUESTS) + index;
  if (*variable != MPI_REQUEST_NULL && get_request(call, index)->state != REQUEST_INACTIVE)
    return;
  struct operation* operation = slot_get_operation(handle_table_get_slot(id));
  if (operation != nullptr) {
    operation_complete_receive(operation, get_receive_status(call, status_index));
    operation_complete(operation, &call->context);
  }
  if (*variable == MPI_REQUEST_NULL)
    handles_release_reference(&call->context, KIND_REQUEST, id, (const void*)variable);
}

HOT_PATH static void end_complete_all(struct call* call)
{
  for (int i = 0; i < call->request_count; i++) {
    if (call->requests[i] != 0)
      complete_request(call, i, i);
  }
  object_pool_free(&check_stage.request_storage_pool, call->request_storage);
}

HOT_PATH static void end_complete_some(struct call* call)
{
  const int* indices = call_get_pointer(call, P_INDEX);
  const int* completed_count = call_get_pointer(call, P_COMPLETED_COUNT);
  for (int i = 0; i < (completed_count != nullptr ? *completed_count : 1) && i < call->request_count; i++) {
    if (indices[i] >= 0 && indices[i] < call->request_count)
      complete_request(call, indices[i], i);
  }
  object_pool_free(&check_stage.request_storage_pool, call->request_storage);
}

/* The request remains allocated, but the program may use its buffers again. */
static void end_get_status(struct call* call)
{
  struct operation* operation = handles_get_operation(&call->context, call_get_slot(call, P_REQUEST));
  if (operation != nullptr && *(const int*)call_get_pointer(call, P_FLAG))
    operation_complete(operation, &call->context);
}

static void begin_request_free(struct call* call)
{
  struct operation* operation = handles_get_operation(&call->context, call->released);
  const struct slot* request = handle_table_get_slot(call->released);
  if (operation != nullptr && request->state == SLOT_OWNED && !call->context.rank->finalized)
    operation_record_request_free(operation, &call->context, request->stack);
}

const struct observer observer_request_free = {begin_request_free, nullptr};
const struct observer observer_start = {begin_start, end_start};
const struct observer observer_cancel = {begin_cancel, end_cancel};
const struct observer observer_complete_all = {begin_completion, end_complete_all};
const struct observer observer_complete_some = {begin_completion, end_complete_some};
const struct observer observer_get_status = {nullptr, end_get_status};
