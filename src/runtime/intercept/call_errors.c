#include "runtime/intercept/call_errors.h"

#include "runtime/objects/object.h"

/* A call may record an owner and then succeed, so the owner is stored with what identifies that call. */
struct pending_error {
  struct call_error error;
  const struct call* owner_call;
  const struct call_row* owner_row;
  uint64_t owner_serial;
};

static struct {
  struct pending_error* by_rank;
  int rank_count;
} call_errors;

void call_errors_init(int rank_count)
{
  call_errors.by_rank = g_new0(struct pending_error, rank_count);
  call_errors.rank_count = rank_count;
}

void call_errors_destroy(void)
{
  for (int world_rank = 0; world_rank < call_errors.rank_count; world_rank++) {
    g_free(call_errors.by_rank[world_rank].error.description);
    object_unref(call_errors.by_rank[world_rank].error.owner);
  }
  g_free(call_errors.by_rank);
  call_errors = (typeof(call_errors)){};
}

void call_errors_record_description(int error_code, const char* format, va_list arguments)
{
  const struct rank* rank = ranks_get_current();
  if (rank == nullptr)
    return;
  struct call_error* error = &call_errors.by_rank[rank->world_rank].error;
  if (error_code == MPI_ERR_IN_STATUS && error->description != nullptr)
    return;
  g_free(error->description);
  error->description = g_strdup_vprintf(format, arguments);
  error->error_code = error_code;
}

void call_errors_record_owner(void* object)
{
  const struct rank* rank = ranks_get_current();
  if (rank == nullptr || rank->current.context == nullptr)
    return;
  const struct call* call = call_get_current();
  struct pending_error* pending = &call_errors.by_rank[rank->world_rank];
  void* previous_owner = pending->error.owner;
  pending->error.owner = object == nullptr ? nullptr : object_ref(object);
  pending->owner_call = call;
  pending->owner_row = call->row;
  pending->owner_serial = call->context.serial;
  object_unref(previous_owner);
}

bool call_errors_reject_call(struct call* call, int error_class, const char* format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  call_errors_record_description(error_class, format, arguments);
  va_end(arguments);
  call->route = ROUTE_REJECT;
  call->result = error_class;
  return false;
}

struct call_error call_errors_take_error(const struct call* call, int error_code)
{
  struct pending_error pending = call_errors.by_rank[call->context.rank->world_rank];
  call_errors.by_rank[call->context.rank->world_rank] = (struct pending_error){};
  struct call_error error = pending.error;
  if (error.description == nullptr || (error.error_code != error_code && error_code != MPI_ERR_IN_STATUS)) {
    g_clear_pointer(&error.description, g_free);
    error.error_code = error_code;
  }
  if (pending.owner_call != call || pending.owner_row != call->row || pending.owner_serial != call->context.serial)
    g_clear_pointer(&error.owner, object_unref);
  return error;
}
