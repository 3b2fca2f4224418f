/* The observers of split collectives and of MPI_File_close. A split collective is tracked as a request, which the file
 * holds instead of a variable of the program. */
#include "runtime/intercept/observers.h"
#include "runtime/intercept/transfer_sides.h"
#include "runtime/objects/file.h"

/* Returns 0 if the call's file is invalid, or has no active split collective. */
static uintptr_t get_split_request(const struct call* call)
{
  slot_id id = call_get_slot(call, P_OPEN_FILE);
  if (!handles_is_reference_live(&call->context, id))
    return 0;
  return (uintptr_t)((const struct file_object*)call_get_pointer(call, P_OPEN_FILE))->split_request;
}

static void begin_split_access(struct call* call)
{
  call->operation = operation_begin(&call->context, nullptr);
  side_add_buffer(call, call_has_parameter(call, P_SEND_BUFFER) ? SEND_SIDE : RECV_SIDE);
  operation_check_buffers(call->operation, &call->context, true, nullptr);
}

static void record_split_request(struct call* call)
{
  if (call->result == MPI_SUCCESS)
    call->created =
        handles_acquire_reference(&call->context, KIND_REQUEST, (struct handle_argument){get_split_request(call)});
  sides_record_result(call, call->result == MPI_SUCCESS, NO_RECEIVE_STATUS);
}

static void find_split_request(struct call* call)
{
  uintptr_t request = get_split_request(call);
  call->released = request == 0 ? 0 : handle_table_find_slot(request);
}

/* An access that fails is complete too, but the wrong _end call completes nothing. */
static void release_split_request(struct call* call)
{
  if (!handles_is_reference_live(&call->context, call->released) ||
      get_split_request(call) == handle_table_get_slot(call->released)->handle)
    return;
  operation_complete(handles_get_operation(&call->context, call->released), &call->context);
  handles_release_reference(&call->context, KIND_REQUEST, call->released, nullptr);
}

/* MPI_File_close also releases the file if it reports an error of the storage. */
static void release_failed_file(struct call* call)
{
  const MPI_File* handle = call_get_pointer(call, P_FREE_FILE);
  if (call->result != MPI_SUCCESS && handles_is_reference_live(&call->context, call->released) &&
      *handle == MPI_FILE_NULL)
    handles_release_reference(&call->context, KIND_FILE, call->released, call->released_variable);
}

const struct observer observer_split_begin = {begin_split_access, record_split_request};
const struct observer observer_split_end = {find_split_request, release_split_request};
const struct observer observer_file_close = {nullptr, release_failed_file};
