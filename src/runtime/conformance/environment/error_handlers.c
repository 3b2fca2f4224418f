#include "runtime/conformance/environment/error_handlers.h"

#include "runtime/conformance/environment/error_codes.h"
#include "runtime/conformance/environment/errors.h"
#include "runtime/conformance/environment/fatal_error.h"
#include "runtime/conformance/environment/property_storage.h"
#include "runtime/intercept/call_errors.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/objects/communicator.h"
#include "runtime/objects/fortran_ids.h"
#include "runtime/simgrid/log.h"
#include "runtime/simgrid/sim_settings.h"

struct errhandler {
  struct mpi_object object;
  function callback; /* nullptr if the handler is predefined */
  enum kind owner_kind;
  bool is_fortran;
};

static const struct object_class errhandler_class = {KIND_ERRHANDLER};

static struct {
  struct errhandler fatal;
  struct errhandler returning;
  struct mpi_object** of_null_files; /* by world rank */
  int rank_count;
} handlers;

static struct errhandler* get_errhandler(MPI_Errhandler handle)
{
  if (handle == MPI_ERRORS_ARE_FATAL)
    return &handlers.fatal;
  return handle == MPI_ERRORS_RETURN ? &handlers.returning : (struct errhandler*)handle;
}

static enum kind get_owner_kind(const struct mpi_object* owner)
{
  return owner == nullptr ? KIND_FILE : owner->object_class->kind;
}

struct mpi_object* error_handlers_find_assigned(const void* owner)
{
  if (owner == nullptr)
    return handlers.of_null_files[ranks_get_running()->world_rank];
  const struct object_properties* properties = property_storage_find(owner);
  return properties == nullptr ? nullptr : properties->errhandler;
}

void error_handlers_assign(void* owner, struct mpi_object* errhandler)
{
  struct mpi_object** assigned = owner == nullptr ? &handlers.of_null_files[ranks_get_running()->world_rank]
                                                  : &property_storage_get_or_create(owner)->errhandler;
  object_ref(errhandler);
  object_unref(*assigned);
  *assigned = errhandler;
}

static struct errhandler* get_default_handler(enum kind owner_kind)
{
  return owner_kind != KIND_FILE && sim_settings.are_errors_fatal ? &handlers.fatal : &handlers.returning;
}

static struct errhandler* get_effective_handler(const struct mpi_object* owner)
{
  struct mpi_object* assigned = error_handlers_find_assigned(owner);
  return assigned != nullptr ? (struct errhandler*)assigned : get_default_handler(get_owner_kind(owner));
}

bool error_handlers_is_fatal(const void* owner)
{
  return get_effective_handler(owner) == &handlers.fatal;
}

static const char* get_class_name(int error_code)
{
  int error_class = MPI_ERR_OTHER;
  if (error_codes_is_valid(error_code))
    error_codes_query_class(error_code, &error_class);
  return error_class > MPI_ERR_LASTCODE ? g_strdup_printf("error class %d", error_class)
                                        : error_codes_get_string(error_class);
}

[[noreturn]] static void abort_for_error(const struct call* call, const struct call_error* error)
{
  const char* description = error->description;
  if (description == nullptr && error->error_code > MPI_ERR_LASTCODE)
    description = error_codes_get_string(error->error_code);
  if (description == nullptr || *description == '\0')
    description = g_strdup_printf("%s failed with error code %d", call_table_get_profiling_name(call->row->id) + 1,
                                  error->error_code);
  bool is_failed_receive = call->route != ROUTE_REJECT && call_row_has_flag(call->row, FLAG_WAITS | FLAG_POLLS) &&
                           (error->error_code == MPI_ERR_TRUNCATE || error->error_code == MPI_ERR_TYPE);
  fatal_error_abort_run(
      (struct fatal_error){description, get_class_name(error->error_code), .is_failed_receive = is_failed_receive});
}

/* Consumes the description of `error`. `owner` is read only for a handler of the program. */
static void invoke_handler(const struct errhandler* handler, const struct mpi_object* owner, const struct call* call,
                           struct call_error* error)
{
  if (handler == &handlers.fatal)
    abort_for_error(call, error);
  log_print_debug("rank %d: %s fails with error code %d: %s", call->context.rank->world_rank,
                  call_table_get_profiling_name(call->row->id) + 1, error->error_code,
                  error->description != nullptr ? error->description : "no description");
  g_clear_pointer(&error->description, g_free);
  if (handler->callback == nullptr)
    return;
  const void* handle = property_storage_get_handle(owner);
  if (handler->is_fortran)
    ((void (*)(MPI_Fint*, int*))handler->callback)(&(MPI_Fint){fortran_ids_get_id(handler->owner_kind, handle)},
                                                   &error->error_code);
  else
    ((void (*)(const void**, int*, ...))handler->callback)(&handle, &error->error_code);
}

/* Returns the handle that `call` uses as `role` or frees as `freed_role`, or nullptr if it has no valid one. */
static void* find_valid_handle(const struct call* call, enum role role, enum role freed_role)
{
  slot_id id = call_has_parameter(call, freed_role) ? call->released : call_get_slot(call, role);
  const struct slot* slot = handle_table_get_slot(id);
  bool is_valid =
      id != 0 && !slot->is_destroyed && (slot->state == SLOT_DEFAULT || handles_is_reference_live(&call->context, id));
  return is_valid ? (void*)slot->handle : nullptr;
}

static struct mpi_object* find_owner(const struct call* call)
{
  if (call_has_parameter(call, P_OPEN_FILE) || call_has_parameter(call, P_FREE_FILE) ||
      call_has_parameter(call, P_NEW_FILE) || call->row->id == CALL_File_delete)
    return find_valid_handle(call, P_OPEN_FILE, P_FREE_FILE);
  struct mpi_object* window = find_valid_handle(call, P_WIN, P_FREE_WIN);
  if (window != nullptr)
    return window;
  MPI_Comm communicator = find_valid_handle(call, P_COMM, P_FREE_COMM);
  return &(communicator != nullptr ? communicator_from_handle(communicator) : communicator_get_world())->object;
}

/* A call that the checks have skipped has a finding instead, and the run continues. */
static int raise_error(const struct call* call, int error_code)
{
  if (call->route == ROUTE_SKIP)
    return error_code;
  struct call_error error = call_errors_take_error(call, error_code);
  int raised_code = error.error_code;
  const struct rank* rank = call->context.rank;
  if (!rank->initialized || rank->finalized) {
    invoke_handler(get_default_handler(KIND_COMMUNICATOR), nullptr, call, &error);
  } else {
    const struct mpi_object* owner = error.owner != nullptr ? error.owner : find_owner(call);
    invoke_handler(get_effective_handler(owner), owner, call, &error);
  }
  object_unref(error.owner);
  return error.error_code != raised_code ? error.error_code : error_code; /* the handler may replace the code */
}

static int create_handler(function callback, MPI_Errhandler* handle)
{
  const struct call* call = call_get_current();
  struct errhandler* handler = object_new(&errhandler_class, sizeof *handler);
  handler->callback = callback;
  handler->is_fortran = call_is_fortran(call);
  handler->owner_kind = KIND_COMMUNICATOR;
  if (call->row->id == CALL_Win_create_errhandler)
    handler->owner_kind = KIND_WINDOW;
  else if (call->row->id == CALL_File_create_errhandler)
    handler->owner_kind = KIND_FILE;
  *handle = object_publish_handle(handler);
  return MPI_SUCCESS;
}

static int free_handler(MPI_Errhandler* handle)
{
  if (get_errhandler(*handle)->callback != nullptr)
    object_release_handle(*handle);
  *handle = MPI_ERRHANDLER_NULL;
  return MPI_SUCCESS;
}

static int set_handler([[maybe_unused]] const void* object_handle, MPI_Errhandler handle)
{
  struct mpi_object* owner = property_storage_get_argument(call_get_current());
  struct errhandler* handler = get_errhandler(handle);
  if (handler->callback != nullptr && handler->owner_kind != get_owner_kind(owner))
    return errors_describe_error(MPI_ERR_ARG, "errhandler was created for %s, and this call needs one for %s",
                                 kinds[handler->owner_kind].plural, kinds[get_owner_kind(owner)].plural);
  error_handlers_assign(owner, &handler->object);
  return MPI_SUCCESS;
}

static int get_handler([[maybe_unused]] const void* object_handle, MPI_Errhandler* handle)
{
  struct errhandler* handler = get_effective_handler(property_storage_get_argument(call_get_current()));
  if (handler->callback != nullptr)
    *handle = object_publish_handle(object_ref(handler));
  else
    *handle = handler == &handlers.fatal ? MPI_ERRORS_ARE_FATAL : MPI_ERRORS_RETURN;
  return MPI_SUCCESS;
}

static int call_handler_explicitly([[maybe_unused]] const void* object_handle, int error_code)
{
  const struct call* call = call_get_current();
  const struct mpi_object* owner = property_storage_get_argument(call);
  struct call_error error = {error_code};
  if (error_code <= MPI_ERR_LASTCODE)
    error.description = g_strdup_printf("the program raised error code %d", error_code);
  invoke_handler(get_effective_handler(owner), owner, call, &error);
  return MPI_SUCCESS;
}

void error_handlers_init(int rank_count)
{
  static const struct {
    enum call_id create, set, get;
  } calls[] = {{CALL_Errhandler_create, CALL_Errhandler_set, CALL_Errhandler_get},
               {CALL_Comm_create_errhandler, CALL_Comm_set_errhandler, CALL_Comm_get_errhandler},
               {CALL_Win_create_errhandler, CALL_Win_set_errhandler, CALL_Win_get_errhandler},
               {CALL_File_create_errhandler, CALL_File_set_errhandler, CALL_File_get_errhandler}};
  handlers.fatal.object = handlers.returning.object =
      (struct mpi_object){OBJECT_MAGIC, .reference_count = 1, .handle_count = 1, .object_class = &errhandler_class};
  handlers.of_null_files = g_new0(struct mpi_object*, rank_count);
  handlers.rank_count = rank_count;
  pipeline.raise_error = raise_error;
  for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
    pipeline_set_implementation(calls[i].create, (function)create_handler);
    pipeline_set_implementation(calls[i].set, (function)set_handler);
    pipeline_set_implementation(calls[i].get, (function)get_handler);
  }
  pipeline_set_implementation(CALL_Comm_call_errhandler, (function)call_handler_explicitly);
  pipeline_set_implementation(CALL_Win_call_errhandler, (function)call_handler_explicitly);
  pipeline_set_implementation(CALL_File_call_errhandler, (function)call_handler_explicitly);
  PIPELINE_IMPLEMENT(Errhandler_free, free_handler);
}

void error_handlers_destroy(void)
{
  for (int world_rank = 0; world_rank < handlers.rank_count; world_rank++)
    object_unref(handlers.of_null_files[world_rank]);
  g_clear_pointer(&handlers.of_null_files, g_free);
  handlers.rank_count = 0;
}
