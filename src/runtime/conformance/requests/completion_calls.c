#include "runtime/conformance/requests/completion_calls.h"

#include "runtime/conformance/environment/errors.h"
#include "runtime/conformance/requests/orphans.h"
#include "runtime/conformance/requests/request_array.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/objects/status.h"
#include "runtime/simgrid/sim_settings.h"

/* SMPI's MPI_Waitall takes quadratic time, and ends at the same simulated time as one wait after the other. */
static constexpr int MAX_SMPI_WAITALL_COUNT = 256;

/* The array lasts until the end of the enclosing block. */
#define SCOPED_REQUEST_ARRAY [[gnu::cleanup(request_array_destroy)]] struct request_array

/* Without simulated time, a polling loop would never let other ranks proceed. */
static void record_poll(bool has_succeeded, bool has_taken_time)
{
  int world_rank = ranks_get_running()->world_rank;
  if (has_succeeded)
    engine_reset_delay(world_rank);
  else if (!has_taken_time)
    engine_delay_poll(world_rank);
}

/* Reports the request at `index` as one of several, and returns the call's error code so far. */
static int report_in_status(struct request_array* array, int index, MPI_Status* statuses, int status_index, int result)
{
  MPI_Status* status = statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[status_index];
  int error = request_array_report_request(array, index, status);
  if (status != MPI_STATUS_IGNORE)
    status->MPI_ERROR = error;
  return error != MPI_SUCCESS ? MPI_ERR_IN_STATUS : result;
}

static int report_all(struct request_array* array, MPI_Status* statuses)
{
  int result = MPI_SUCCESS;
  for (int i = 0; i < array->count; i++)
    result = report_in_status(array, i, statuses, i, result);
  return result;
}

static int report_any(struct request_array* array, int index, MPI_Status* status)
{
  if (index != MPI_UNDEFINED)
    return request_array_report_request(array, index, status);
  if (status != MPI_STATUS_IGNORE && array->active_count == 0)
    *status = status_make_empty();
  return MPI_SUCCESS;
}

static int report_some(struct request_array* array, int* complete_count, int* indices, MPI_Status* statuses)
{
  int result = MPI_SUCCESS;
  int count = 0;
  for (int i = 0; i < array->count; i++) {
    const struct request* request = request_from_handle(array->handles[i]);
    if (request != nullptr && request->header.state == REQUEST_COMPLETE) {
      result = report_in_status(array, i, statuses, count, result);
      indices[count++] = i;
    }
  }
  *complete_count = array->active_count == 0 ? MPI_UNDEFINED : count;
  return result;
}

HOT_PATH static int wait_for_request(MPI_Request* handle, MPI_Status* status)
{
  SCOPED_REQUEST_ARRAY array;
  int error = request_array_init(&array, 1, handle, true);
  if (error != MPI_SUCCESS)
    return error;
  if (array.transfer_count != 0)
    PMPI_Wait(array.transfers, array.statuses);
  if (array.active_count != 0)
    request_wait(array.requests[0]);
  return request_array_report_request(&array, 0, status);
}

static int test_request(MPI_Request* handle, int* flag, MPI_Status* status)
{
  SCOPED_REQUEST_ARRAY array;
  int error = request_array_init(&array, 1, handle, true);
  if (error != MPI_SUCCESS)
    return error;
  if (array.transfer_count != 0)
    PMPI_Test(array.transfers, flag, array.statuses);
  *flag = request_array_collect_results(&array, true) == array.active_count;
  record_poll(*flag && array.active_count != 0, array.transfer_count != 0 || *flag);
  return *flag ? request_array_report_request(&array, 0, status) : MPI_SUCCESS;
}

HOT_PATH static int wait_for_all(int count, MPI_Request* handles, MPI_Status* statuses)
{
  SCOPED_REQUEST_ARRAY array;
  int error = request_array_init(&array, count, handles, true);
  if (error != MPI_SUCCESS)
    return error;
  if (count <= MAX_SMPI_WAITALL_COUNT || sim_settings.observes_wait_order)
    PMPI_Waitall(count, array.transfers, array.statuses);
  for (int i = 0; i < count; i++) {
    if (array.requests[i] != nullptr)
      request_wait(array.requests[i]);
  }
  return report_all(&array, statuses);
}

static int test_all(int count, MPI_Request* handles, int* flag, MPI_Status* statuses)
{
  SCOPED_REQUEST_ARRAY array;
  int error = request_array_init(&array, count, handles, true);
  if (error != MPI_SUCCESS)
    return error;
  PMPI_Testall(count, array.transfers, flag, MPI_STATUSES_IGNORE);
  *flag = request_array_collect_results(&array, true) == array.active_count;
  record_poll(*flag && array.active_count != 0, array.transfer_count != 0 || *flag);
  return *flag ? report_all(&array, statuses) : MPI_SUCCESS;
}

static int wait_for_any(int count, MPI_Request* handles, int* index, MPI_Status* status)
{
  SCOPED_REQUEST_ARRAY array;
  int error = request_array_init(&array, count, handles, false);
  if (error != MPI_SUCCESS)
    return error;
  *index = MPI_UNDEFINED;
  if (array.transfer_count == array.active_count) {
    if (sim_settings.observes_wait_order)
      PMPI_Waitany(count, array.transfers, index, array.statuses);
    else
      *index = sim_transfer_wait_for_any(count, array.transfers);
    if (*index != MPI_UNDEFINED)
      request_wait(array.requests[*index]);
  } else {
    request_array_wait_for_any(&array);
    *index = request_array_poll_any(&array, false);
  }
  return report_any(&array, *index, status);
}

static int test_any(int count, MPI_Request* handles, int* index, int* flag, MPI_Status* status)
{
  SCOPED_REQUEST_ARRAY array;
  int error = request_array_init(&array, count, handles, false);
  if (error != MPI_SUCCESS)
    return error;
  *index = MPI_UNDEFINED;
  if (array.complete_count == 0)
    PMPI_Testany(count, array.transfers, index, flag, MPI_STATUS_IGNORE);
  if (*index == MPI_UNDEFINED || !request_poll(array.requests[*index]))
    *index = request_array_poll_any(&array, array.complete_count == 0);
  *flag = *index != MPI_UNDEFINED || array.active_count == 0;
  record_poll(*index != MPI_UNDEFINED, array.transfer_count != 0 || *flag);
  return report_any(&array, *index, status);
}

static int wait_for_some(int count, MPI_Request* handles, int* complete_count, int* indices, MPI_Status* statuses)
{
  SCOPED_REQUEST_ARRAY array;
  int error = request_array_init(&array, count, handles, false);
  if (error != MPI_SUCCESS)
    return error;
  if (array.transfer_count == array.active_count) {
    PMPI_Waitsome(count, array.transfers, complete_count, indices, MPI_STATUSES_IGNORE);
    /* SMPI waits for one transfer, and tests the others. */
    record_poll(request_array_collect_results(&array, false) != 0, true);
  } else {
    request_array_wait_for_any(&array);
  }
  return report_some(&array, complete_count, indices, statuses);
}

static int test_some(int count, MPI_Request* handles, int* complete_count, int* indices, MPI_Status* statuses)
{
  SCOPED_REQUEST_ARRAY array;
  int error = request_array_init(&array, count, handles, false);
  if (error != MPI_SUCCESS)
    return error;
  PMPI_Testsome(count, array.transfers, complete_count, indices, MPI_STATUSES_IGNORE);
  record_poll(request_array_collect_results(&array, false) != 0, array.transfer_count != 0 || array.active_count == 0);
  return report_some(&array, complete_count, indices, statuses);
}

static int get_request_status(MPI_Request handle, int* flag, MPI_Status* status)
{
  int error = request_array_validate_handles(1, &handle);
  if (error != MPI_SUCCESS)
    return error;
  struct request* request = request_from_handle(handle);
  if (request == nullptr || request->header.state == REQUEST_INACTIVE) {
    *flag = true;
    if (status != MPI_STATUS_IGNORE)
      *status = status_make_empty();
    return MPI_SUCCESS;
  }
  *flag = request_poll(request);
  record_poll(*flag, false);
  return *flag ? request_get_result(request, status) : MPI_SUCCESS;
}

static int validate_single_request(const MPI_Request* handle)
{
  int error = request_array_validate_handles(1, handle);
  return error == MPI_SUCCESS && *handle == MPI_REQUEST_NULL
             ? errors_describe_error(MPI_ERR_REQUEST, "request is MPI_REQUEST_NULL")
             : error;
}

static int free_request(MPI_Request* handle)
{
  int error = validate_single_request(handle);
  if (error != MPI_SUCCESS)
    return error;
  struct request* request = request_from_handle(*handle);
  *handle = MPI_REQUEST_NULL;
  if (request->header.state == REQUEST_PENDING && request->methods->query == nullptr && !request_poll(request))
    orphans_add_request(request);
  return request_release_handle(request);
}

/* A request without the method completes normally, as any cancelled one may. */
static int cancel_request(MPI_Request* handle)
{
  int error = validate_single_request(handle);
  if (error != MPI_SUCCESS)
    return error;
  struct request* request = request_from_handle(*handle);
  return request->methods->cancel != nullptr ? request->methods->cancel(request) : MPI_SUCCESS;
}

static int test_cancelled(const MPI_Status* status, int* flag)
{
  *flag = status_is_cancelled(status);
  return MPI_SUCCESS;
}

static int set_cancelled(MPI_Status* status, int flag)
{
  status_set_cancelled(status, flag != 0);
  return MPI_SUCCESS;
}

void completion_calls_install(void)
{
  PIPELINE_IMPLEMENT(Wait, wait_for_request);
  PIPELINE_IMPLEMENT(Test, test_request);
  PIPELINE_IMPLEMENT(Waitall, wait_for_all);
  PIPELINE_IMPLEMENT(Testall, test_all);
  PIPELINE_IMPLEMENT(Waitany, wait_for_any);
  PIPELINE_IMPLEMENT(Testany, test_any);
  PIPELINE_IMPLEMENT(Waitsome, wait_for_some);
  PIPELINE_IMPLEMENT(Testsome, test_some);
  PIPELINE_IMPLEMENT(Request_get_status, get_request_status);
  PIPELINE_IMPLEMENT(Request_free, free_request);
  PIPELINE_IMPLEMENT(Cancel, cancel_request);
  PIPELINE_IMPLEMENT(Test_cancelled, test_cancelled);
  PIPELINE_IMPLEMENT(Status_set_cancelled, set_cancelled);
}
