#include "runtime/conformance/environment/unchecked_calls.h"

#include "runtime/conformance/environment/environment.h"
#include "runtime/conformance/environment/error_codes.h"
#include "runtime/conformance/environment/fatal_error.h"
#include "runtime/intercept/argument_validation.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/state/threads.h"

static void store_output(const struct call* call, enum role role, int value)
{
  if (call_has_parameter(call, role) && call_get_pointer(call, role) != nullptr)
    *(int*)call_get_pointer(call, role) = value;
}

/* The outputs end the loops and the guarded frees of a destructor. */
static call_result skip_late_call(const struct call* call)
{
  enum call_id id = call->row->id;
  if (call_row_has_flag(call->row, FLAG_RETURNS_HANDLE))
    return id == CALL_Type_f2c ? (call_result)MPI_DATATYPE_NULL : 0;
  enum call_class call_class = call->row->attributes.call_class;
  store_output(call, P_OUT_INT, id == CALL_Comm_size || id == CALL_Group_size);
  store_output(call, P_FLAG, call_row_has_flag(call->row, FLAG_POLLS) && call_class != CLASS_PROBE);
  store_output(call, call_has_parameter(call, P_COMPLETED_COUNT) ? P_COMPLETED_COUNT : P_INDEX, MPI_UNDEFINED);
  store_output(call, P_FREE_KEYVAL, MPI_KEYVAL_INVALID);
  for (enum role role = 0; role < ROLE_COUNT; role++) {
    void** handles = call_has_parameter(call, role) ? call_get_pointer(call, role) : nullptr;
    if (handles != nullptr && argument_rules[role] == RULE_FREED_HANDLE)
      *handles = role == P_FREE_TYPE ? MPI_DATATYPE_NULL : nullptr;
    for (int i = 0; handles != nullptr && role == P_REQUESTS && i < call_get_int_or(call, P_COUNT, 1); i++)
      handles[i] = MPI_REQUEST_NULL;
  }
  return MPI_SUCCESS;
}

/* Returns false unless `call` is a query that needs no actor. `owner` is the rank of the calling thread, or nullptr. */
static bool answer_query(const struct call* call, const struct rank* owner, call_result* result)
{
  enum call_id id = call->row->id;
  *result = MPI_SUCCESS;
  if (id == CALL_Initialized)
    store_output(call, P_FLAG, owner != nullptr ? owner->initialized : !ranks.are_tracked);
  else if (id == CALL_Finalized)
    store_output(call, P_FLAG, owner != nullptr ? owner->finalized : !ranks.are_tracked);
  else if (id == CALL_Is_thread_main && owner != nullptr)
    store_output(call, P_FLAG, false);
  else if (id == CALL_Query_thread && owner != nullptr)
    store_output(call, P_OUT_INT, environment_get_thread_level(owner));
  else if (id == CALL_Error_class)
    *result = (int)pipeline_invoke_function((function)error_codes_query_class, call, MAX_PARAMETERS);
  else if (id == CALL_Error_string)
    *result = (int)pipeline_invoke_function((function)error_codes_query_string, call, MAX_PARAMETERS);
  else if (!argument_validation_is_always_callable(id))
    return false;
  else if (id != CALL_Pcontrol)
    *result = (call_result)pipeline_invoke_function(pipeline.implementations[id], call, MAX_PARAMETERS);
  return true;
}

static call_result run_unchecked_call(const struct call* call)
{
  bool is_other_thread = actors_current_context == nullptr;
  call_result result = MPI_SUCCESS;
  if (answer_query(call, is_other_thread ? threads_get_owner_rank() : nullptr, &result))
    return result;
  if (!ranks.are_tracked)
    return skip_late_call(call);
  const char* name = call_table_get_profiling_name(call->row->id) + 1;
  if (is_other_thread && call->row->id == CALL_Abort)
    fatal_error_abort_run((struct fatal_error){"a thread of the program called MPI_Abort"});
  if (is_other_thread)
    fatal_error_abort_run((struct fatal_error){
        g_strdup_printf("%s from a thread other than its rank's main thread (the thread level is at most "
                        "MPI_THREAD_FUNNELED)",
                        name),
        .unsupported_call = name});
  if (call->row->attributes.call_class == CLASS_INIT && sim_settings.is_custom_simulator)
    return call->row->id == CALL_Init
               ? environment_init_rank(MPI_THREAD_SINGLE, nullptr)
               : environment_init_rank(call_get_int(call, P_INT), call_get_pointer(call, P_OUT_INT));
  const char* description =
      sim_settings.is_custom_simulator
          ? argument_validation_describe_phase(nullptr)
          : g_strdup_printf("%s was called outside any rank, as by a static constructor that all ranks share", name);
  fatal_error_abort_run((struct fatal_error){description, "MPI_ERR_OTHER"});
}

static void init_without_parameters(void)
{
  if (environment_init_rank(MPI_THREAD_SINGLE, nullptr) == MPI_SUCCESS && ranks_get_current() != nullptr)
    ranks_get_running()->initialized = true;
}

void unchecked_calls_add_hooks(GArray* hooks)
{
  static function unused_original;
  const struct hook hook = {"_Z8MPI_Initv", &unused_original, {[OBJECT_APPLICATION] = init_without_parameters}};
  g_array_append_val(hooks, hook);
  pipeline.run_unchecked_call = run_unchecked_call;
}
