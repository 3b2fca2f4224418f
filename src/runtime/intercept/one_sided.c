/* The observers of windows, their epochs, and one-sided transfers. */
#include "runtime/checks/rma/target_ranges.h"
#include "runtime/checks/rma/windows.h"
#include "runtime/intercept/check_stage.h"
#include "runtime/intercept/observers.h"
#include "runtime/intercept/transfer_sides.h"
#include "runtime/objects/communicator.h"

/* Returns nullptr if the window is unknown or freed. */
static struct tracked_window* find_window(const struct call* call, slot_id id)
{
  return handles_is_reference_live(&call->context, id) ? slot_get_window(handle_table_get_slot(id)) : nullptr;
}

static struct tracked_window* get_window(const struct call* call)
{
  return find_window(call, call_get_slot(call, P_WIN));
}

/* For the calls that expose the program's own memory in a window. */
static void begin_memory_exposure(struct call* call)
{
  call->operation = operation_begin(&call->context, nullptr);
  sides_add_bytes(call, BUFFER_IS_WINDOW, (const void*)side_get_address(call, SEND_SIDE), call_get_aint(call, P_BYTES));
  operation_check_buffers(call->operation, &call->context, true, call_get_pointer(call, P_NEW_WIN));
}

static void end_memory_exposure(struct call* call, struct tracked_window* window)
{
  bool has_succeeded = call->result == MPI_SUCCESS && window != nullptr;
  operation_record_return(call->operation, &call->context, has_succeeded ? OPERATION_PENDING : OPERATION_FAILED,
                          NO_RECEIVE_STATUS);
  if (has_succeeded)
    tracked_window_attach_memory(window, (uintptr_t)call_get_pointer(call, P_BUFFER), call->operation);
}

/* The window keeps the stack that is captured here, for the reports of the other members. */
static void begin_creation(struct call* call)
{
  call_context_get_stack(&call->context);
  if (call_has_parameter(call, P_BUFFER))
    begin_memory_exposure(call);
}

static void end_creation(struct call* call)
{
  struct tracked_window* window = nullptr;
  if (call->created != 0) {
    struct slot* slot = handle_table_get_slot(call->created);
    window = slot->window = tracked_window_new(&call->context, window_from_handle((MPI_Win)slot->handle));
  }
  if (call->operation != nullptr)
    end_memory_exposure(call, window);
}

static void end_attach(struct call* call)
{
  end_memory_exposure(call, get_window(call));
}

static void begin_detach(struct call* call)
{
  if (get_window(call) != nullptr)
    tracked_window_detach_memory(get_window(call), &call->context, (uintptr_t)call_get_pointer(call, P_BUFFER));
}

static void begin_window_free(struct call* call)
{
  if (find_window(call, call->released) != nullptr)
    tracked_window_check_free(find_window(call, call->released), &call->context);
}

static int get_target(const struct call* call)
{
  return call_get_int_or(call, P_DESTINATION, ALL_TARGETS);
}

/* Also returns nullptr if the target is MPI_PROC_NULL, for which these calls have no effect. */
static struct tracked_window* get_window_if_target_exists(const struct call* call)
{
  return call_get_int_or(call, P_DESTINATION, 0) < 0 ? nullptr : get_window(call);
}

/* Returns false if it has reported a buffer-overrun. */
static bool check_target(struct call* call)
{
  struct byte_set* target_bytes = &check_stage.target_bytes;
  int count = call_get_int_or(call, P_TARGET_COUNT, 1);
  const struct window_group* group = window_from_handle(call_get_pointer(call, P_WIN))->group;
  if (!this_run.options.buffers || count <= 0 || get_target(call) >= group->size)
    return true;
  byte_set_reset(target_bytes);
  slot_id type = call_get_slot(call, call_has_parameter(call, P_TARGET_TYPE) ? P_TARGET_TYPE : P_BUFFER_TYPE);
  datatype_append_bytes(datatypes_get_type(type), target_bytes, 0, 0, count);
  return target_ranges_check_access(group, &call->context, get_target(call), call_get_aint(call, P_TARGET_DISPLACEMENT),
                                    target_bytes);
}

/* A request-based call returns a null request, so that the program's wait succeeds. */
[[gnu::noinline]] static void reject_transfer(struct call* call)
{
  void* request = call_get_pointer(call, P_NEW_REQUEST);
  if (request != nullptr)
    *(MPI_Request*)request = MPI_REQUEST_NULL;
  call_skip_with_result(call, MPI_ERR_RMA_RANGE);
}

HOT_PATH static void begin_transfer(struct call* call)
{
  /* MPI_NO_OP ignores the origin buffer. */
  bool reads_origin = call_has_parameter(call, P_SEND_BUFFER) &&
                      handle_table_get_slot(call_get_slot(call, P_OP))->handle != (uintptr_t)MPI_NO_OP;
  if (reads_origin)
    side_check_type(call, SEND_SIDE);
  side_check_type(call, RECV_SIDE);
  if (get_window_if_target_exists(call) == nullptr ||
      (call_get_int_or(call, P_RECV_COUNT, 1) == 0 && call_get_int_or(call, P_SEND_COUNT, 0) == 0))
    return;
  if (UNLIKELY(!check_target(call))) {
    reject_transfer(call);
    return;
  }
  call->operation = operation_begin(&call->context, nullptr);
  if (reads_origin)
    side_add_buffer(call, SEND_SIDE);
  if (call_has_parameter(call, P_COMPARE_BUFFER))
    side_add_buffer(
        call, (struct transfer_side){P_COMPARE_BUFFER, P_COUNT, .type = P_BUFFER_TYPE, .access = BUFFER_IS_COMPARED});
  if (call_has_parameter(call, P_RECV_BUFFER))
    side_add_buffer(call, RECV_SIDE);
  operation_check_buffers(call->operation, &call->context, true, call_get_pointer(call, P_NEW_REQUEST));
}

HOT_PATH static void end_transfer(struct call* call)
{
  if (call->operation == nullptr)
    return;
  if (call->result != MPI_SUCCESS || get_window(call) == nullptr) {
    operation_record_return(call->operation, &call->context, OPERATION_FAILED, NO_RECEIVE_STATUS);
    return;
  }
  operation_record_return(call->operation, &call->context, OPERATION_PENDING, NO_RECEIVE_STATUS);
  if (call->created != 0)
    handle_table_get_slot(call->created)->operation = operation_ref(call->operation);
  tracked_window_add_transfer(get_window(call), &call->context, get_target(call), call->operation);
}

static void begin_flush(struct call* call)
{
  if (get_window_if_target_exists(call) != nullptr)
    tracked_window_flush(get_window(call), &call->context, get_target(call));
}

static void begin_fence(struct call* call)
{
  if (get_window(call) != nullptr)
    tracked_window_record_fence(get_window(call), &call->context);
}

static void end_exposure_test(struct call* call)
{
  if (call->result == MPI_SUCCESS && get_window(call) != nullptr && *(const int*)call_get_pointer(call, P_FLAG) != 0)
    tracked_window_close_epoch(get_window(call), &call->context, EPOCH_POST, ALL_TARGETS);
}

#define DEFINE_EPOCH_OBSERVERS(type, opening, closing)                                                                 \
  static void begin_##opening(struct call* call)                                                                       \
  {                                                                                                                    \
    if (get_window_if_target_exists(call) != nullptr)                                                                  \
      tracked_window_check_epoch_nesting(get_window(call), &call->context, type, get_target(call));                    \
  }                                                                                                                    \
  static void end_##opening(struct call* call)                                                                         \
  {                                                                                                                    \
    if (get_window_if_target_exists(call) != nullptr && call->result == MPI_SUCCESS)                                   \
      tracked_window_open_epoch(get_window(call), &call->context, type, get_target(call));                             \
  }                                                                                                                    \
  static void begin_##closing(struct call* call)                                                                       \
  {                                                                                                                    \
    if (get_window_if_target_exists(call) != nullptr)                                                                  \
      tracked_window_close_epoch(get_window(call), &call->context, type, get_target(call));                            \
  }                                                                                                                    \
  const struct observer observer_##opening = {begin_##opening, end_##opening};                                         \
  const struct observer observer_##closing = {begin_##closing, nullptr}

DEFINE_EPOCH_OBSERVERS(EPOCH_LOCK, lock, unlock);
DEFINE_EPOCH_OBSERVERS(EPOCH_LOCK_ALL, lock_all, unlock_all);
DEFINE_EPOCH_OBSERVERS(EPOCH_START, access_start, access_end);
DEFINE_EPOCH_OBSERVERS(EPOCH_POST, exposure_start, exposure_end);

const struct observer observer_window_creation = {begin_creation, end_creation};
const struct observer observer_attach = {begin_memory_exposure, end_attach};
const struct observer observer_detach = {begin_detach, nullptr};
const struct observer observer_window_free = {begin_window_free, nullptr};
const struct observer observer_one_sided = {begin_transfer, end_transfer};
const struct observer observer_flush = {begin_flush, nullptr};
const struct observer observer_fence = {begin_fence, nullptr};
const struct observer observer_exposure_test = {nullptr, end_exposure_test};
