#include "runtime/conformance/io/file_access.h"

#include "runtime/conformance/collectives/collectives.h"
#include "runtime/conformance/environment/errors.h"
#include "runtime/conformance/io/access_forms.h"
#include "runtime/conformance/io/disk_model.h"
#include "runtime/conformance/io/file_collectives.h"
#include "runtime/conformance/io/file_timing.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/objects/status.h"
#include "runtime/simgrid/activities.h"
#include "runtime/simgrid/sim_control.h"

#include <inttypes.h>
#include <stdckdint.h>

/* What the completion of an access returns. */
struct access_result {
  int64_t byte_count;
  GError* error;
};

static const char* get_call_name(int id)
{
  return call_table_get_profiling_name(id) + 1;
}

static bool check_call(const struct file* file, const struct call* call, enum access_direction direction,
                       GError** error)
{
  struct access_form form = access_forms[call->row->id];
  if (form.is_split && file->base.split_request != nullptr) {
    g_set_error(error, FILE_ERROR, MPI_ERR_IO, "the file's previous split collective still needs its %s",
                get_call_name(file->split_end_call));
    return false;
  }
  return file_check_direction(file, direction, error) &&
         (form.positioning == POSITION_SHARED || file_check_not_sequential(file, error));
}

/* Sets `access->byte_count`. */
static bool measure_access(const struct file_view* view, struct data_access* access, GError** error)
{
  struct typed_buffer buffer = access->buffer;
  if (ckd_mul(&access->byte_count, buffer.count, file_view_get_stored_size(view, buffer.type)))
    g_set_error(error, FILE_ERROR, MPI_ERR_COUNT, "count is too large for datatype: %" PRId64, buffer.count);
  else if (access->byte_count % view->element_size != 0)
    g_set_error(error, FILE_ERROR, MPI_ERR_IO,
                "the access has %" PRId64 " bytes, which is no multiple of the size of the view's etype, %" PRId64,
                access->byte_count, view->element_size);
  else if (access->byte_count != 0 && view->stored_type->size == 0 && access->direction == ACCESS_WRITE)
    g_set_error(error, FILE_ERROR, MPI_ERR_IO, "the access has %" PRId64 " bytes, but the view's filetype is empty",
                access->byte_count);
  else if (view->stored_type->size == 0)
    access->byte_count = 0;
  return *error == nullptr;
}

/* Replaces each member's size by its view offset. */
static int64_t assign_ordered_positions(struct file* file, [[maybe_unused]] int64_t value, GError** error)
{
  int64_t position = file->shared->position;
  for (int rank = 0; rank < file->communicator->size; rank++) {
    int64_t byte_count = file->shared->ordered_positions[rank];
    if (!file_view_check_range(&file->view, position, byte_count, error))
      return 0;
    file->shared->ordered_positions[rank] = position;
    position += byte_count;
  }
  file->shared->position = position;
  return 0;
}

static void position_ordered_access(struct file* file, struct data_access* access, GError** error)
{
  if (file->shared->ordered_positions == nullptr)
    file->shared->ordered_positions = g_new(int64_t, file->communicator->size);
  int64_t* position = &file->shared->ordered_positions[file->communicator->rank];
  *position = access->byte_count;
  file_collectives_run_step(file, (struct collective_step){assign_ordered_positions}, error);
  access->view_offset = *position;
}

/* A file pointer advances by the requested size, also at the end of the file. */
static void position_access(struct file* file, const struct call* call, struct data_access* access, GError** error)
{
  enum access_positioning positioning = access_forms[call->row->id].positioning;
  if (positioning == POSITION_EXPLICIT) {
    int64_t offset = call_get_aint(call, P_OFFSET);
    if (file_check_not_negative(offset, "offset", error) &&
        file_view_convert_offset(&file->view, offset, &access->view_offset, error))
      file_view_check_range(&file->view, access->view_offset, access->byte_count, error);
    return;
  }
  int64_t* pointer = positioning == POSITION_SHARED ? &file->shared->position : &file->position;
  access->view_offset = *pointer;
  if (file_view_check_range(&file->view, *pointer, access->byte_count, error))
    *pointer += access->byte_count;
}

/* Returns whether the arguments are valid. A collective that may block waits for all members, as in other MPI
 * libraries, and it does so also with invalid arguments, so that the others continue. */
static bool prepare_access(struct file* file, const struct call* call, struct data_access* access, GError** error)
{
  struct access_form form = access_forms[call->row->id];
  bool is_valid = check_call(file, call, access->direction, error) && measure_access(&file->view, access, error);
  if (form.is_collective && form.positioning == POSITION_SHARED) {
    position_ordered_access(file, access, error);
    return *error == nullptr;
  }
  if (is_valid)
    position_access(file, call, access, error);
  if (form.is_collective && !call_has_parameter(call, P_NEW_REQUEST))
    file_timing_wait_for_members(file, *error == nullptr);
  return *error == nullptr;
}

static int return_result(struct access_result result, MPI_Status* status)
{
  if (status != MPI_STATUS_IGNORE) {
    status_set_cancelled(status, false);
    status_set_byte_count(status, result.byte_count);
  }
  return file_return_error(result.error);
}

static int finish_access(void* state, MPI_Status* status)
{
  g_autofree struct access_result* result = state;
  return return_result(*result, status);
}

/* Transfers the data. Returns the simulated seconds that the access still takes. */
static double start_access(struct file* file, const struct call* call, const struct data_access* access,
                           struct access_result* result)
{
  if (access->byte_count != 0)
    result->byte_count = file->shared->storage->transfer(file, access, &result->error);
  if (!disk_model_is_used(file))
    return file_timing_reserve_device(access->direction, MIN(result->byte_count, access->byte_count));
  if (!access_forms[call->row->id].is_collective || call_has_parameter(call, P_NEW_REQUEST))
    disk_model_repeat_call(file, true);
  return 0;
}

/* Whether the access completes only when all members have transferred their data. */
static bool needs_final_barrier(const struct file* file, const struct call* call)
{
  return access_forms[call->row->id].is_collective &&
         (call_has_parameter(call, P_NEW_REQUEST) || !disk_model_is_used(file));
}

static call_result handle_access(const struct call* call)
{
  activities_simulate_computation();
  struct file* file = file_from_handle(call_get_pointer(call, P_OPEN_FILE));
  bool is_read = call_has_parameter(call, P_RECV_BUFFER);
  struct data_access access = {
      is_read ? ACCESS_READ : ACCESS_WRITE,
      typed_buffer_from_arguments(call_get_pointer(call, is_read ? P_RECV_BUFFER : P_SEND_BUFFER),
                                  call_get_int(call, P_COUNT), call_get_pointer(call, P_BUFFER_TYPE))};
  GError* error = nullptr;
  if (!prepare_access(file, call, &access, &error)) {
    if (needs_final_barrier(file, call) && !call_has_parameter(call, P_NEW_REQUEST))
      file_timing_wait_for_members(file, false);
    return file_return_error(error);
  }
  struct access_result result = {};
  double seconds = start_access(file, call, &access, &result);
  /* Programs make millions of small accesses of this form, so it creates no request. */
  if (!access_forms[call->row->id].is_collective && !call_has_parameter(call, P_NEW_REQUEST)) {
    if (seconds > 0)
      sim_control_sleep_for(seconds);
    return return_result(result, call_get_statuses(call));
  }
  struct request* request = request_new(file, finish_access, g_memdup2(&result, sizeof result));
  request_add_delay(request, seconds);
  if (needs_final_barrier(file, call))
    collectives_add_arrivals(request, file->communicator);
  if (!access_forms[call->row->id].is_split)
    return request_wait_or_publish(request, call_get_pointer(call, P_NEW_REQUEST), call_get_statuses(call));
  file->base.split_request = request;
  file->split_end_call = (int)access_forms[call->row->id].end_call;
  return MPI_SUCCESS;
}

static call_result handle_split_end(const struct call* call)
{
  struct file* file = file_from_handle(call_get_pointer(call, P_OPEN_FILE));
  if (file->base.split_request == nullptr)
    return errors_describe_error(MPI_ERR_IO, "the file has no active split collective");
  if (file->split_end_call != (int)call->row->id)
    return errors_describe_error(MPI_ERR_IO, "the file's split collective needs %s",
                                 get_call_name(file->split_end_call));
  return request_wait_or_publish(g_steal_pointer(&file->base.split_request), nullptr, call_get_statuses(call));
}

void file_access_init(void)
{
  for (enum call_id id = 0; id < CALL_COUNT; id++) {
    if (access_forms[id].positioning != POSITION_NO_ACCESS)
      pipeline_set_handler(STAGE_CONFORMANCE, id, handle_access);
    if (access_forms[id].is_split)
      pipeline_set_handler(STAGE_CONFORMANCE, access_forms[id].end_call, handle_split_end);
  }
}
