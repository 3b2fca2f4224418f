#include "runtime/conformance/requests/generalized.h"

#include "runtime/conformance/environment/errors.h"
#include "runtime/conformance/environment/fatal_error.h"
#include "runtime/conformance/requests/engine.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/state/threads.h"

struct callbacks {
  function query;
  function free;
  function cancel;
  void* extra_state;
  bool is_fortran;
};

/* The requests that MPI_Grequest_complete accepts, each with a reference. */
static GHashTable* incomplete_requests;

static int describe_callback_error(int error, const char* parameter)
{
  return error == MPI_SUCCESS ? error : errors_describe_error(error, "%s has returned %d", parameter, error);
}

static int call_query(struct request* request, MPI_Status* status)
{
  const struct callbacks* callbacks = request->data;
  int error = MPI_SUCCESS;
  if (callbacks->is_fortran)
    ((void (*)(void*, MPI_Status*, int*))callbacks->query)(callbacks->extra_state, status, &error);
  else
    error = ((MPI_Grequest_query_function*)callbacks->query)(callbacks->extra_state, status);
  return describe_callback_error(error, "query_fn");
}

static int call_cancel(struct request* request)
{
  const struct callbacks* callbacks = request->data;
  int is_complete = request->event_count == 0;
  int error = MPI_SUCCESS;
  if (callbacks->is_fortran)
    ((void (*)(void*, int*, int*))callbacks->cancel)(callbacks->extra_state, &is_complete, &error);
  else
    error = ((MPI_Grequest_cancel_function*)callbacks->cancel)(callbacks->extra_state, is_complete);
  return describe_callback_error(error, "cancel_fn");
}

static int call_free_if_unused(struct request* request)
{
  if (request->event_count != 0 || object_has_handle(request))
    return MPI_SUCCESS;
  g_autofree struct callbacks* callbacks = g_steal_pointer(&request->data);
  int error = MPI_SUCCESS;
  if (callbacks->is_fortran)
    ((void (*)(void*, int*))callbacks->free)(callbacks->extra_state, &error);
  else
    error = ((MPI_Grequest_free_function*)callbacks->free)(callbacks->extra_state);
  return describe_callback_error(error, "free_fn");
}

static const struct request_methods generalized_methods = {call_cancel, call_query, call_free_if_unused};

static int start_request(MPI_Grequest_query_function* query_fn, MPI_Grequest_free_function* free_fn,
                         MPI_Grequest_cancel_function* cancel_fn, void* extra_state, MPI_Request* handle)
{
  if (query_fn == nullptr || free_fn == nullptr || cancel_fn == nullptr)
    return errors_describe_error(MPI_ERR_ARG, "query_fn, free_fn or cancel_fn is a null pointer");
  struct callbacks callbacks = {(function)query_fn, (function)free_fn, (function)cancel_fn, extra_state,
                                call_is_fortran(call_get_current())};
  struct request* request = request_new(nullptr, nullptr, g_memdup2(&callbacks, sizeof callbacks));
  request->methods = &generalized_methods;
  request_add_event(request);
  g_hash_table_add(incomplete_requests, object_ref(request));
  return request_wait_or_publish(request, handle, MPI_STATUS_IGNORE);
}

/* `handle` may be a copy of one that the program has freed. */
static int complete_request(MPI_Request handle)
{
  struct request* request = (struct request*)handle;
  if (!g_hash_table_remove(incomplete_requests, request))
    return errors_describe_error(MPI_ERR_REQUEST, "request is not an incomplete generalized request");
  bool is_freed = !object_has_handle(request);
  request_signal_event(request);
  int error = is_freed ? call_free_if_unused(request) : MPI_SUCCESS;
  object_unref(request);
  return error;
}

void generalized_reject_completion_by_thread(void)
{
  if (threads_has_running_thread() && incomplete_requests != nullptr && g_hash_table_size(incomplete_requests) != 0)
    fatal_error_abort_run((struct fatal_error){
        "MPI_Grequest_complete from a thread other than its rank's main thread, for which all ranks are waiting",
        .unsupported_call = "MPI_Grequest_complete"});
}

void generalized_destroy(void)
{
  g_clear_pointer(&incomplete_requests, g_hash_table_destroy);
}

void generalized_init(void)
{
  incomplete_requests = g_hash_table_new(nullptr, nullptr);
  PIPELINE_IMPLEMENT(Grequest_start, start_request);
  PIPELINE_IMPLEMENT(Grequest_complete, complete_request);
}
