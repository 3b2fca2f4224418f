#include "runtime/intercept/handle_arguments.h"

#include "common/branch_hints.h"
#include "common/mpi/constants.h"
#include "runtime/checks/handles/handle_misuse.h"
#include "runtime/objects/communicator.h"
#include "runtime/objects/datatype.h"
#include "runtime/objects/keyval.h"

HOT_PATH slot_id handle_arguments_check_use(struct call* call, enum kind kind, const struct handle_argument* argument)
{
  return handles_check_use(&call->context, kind, *argument);
}

/* MPI keeps a freed keyval alive for reading and deleting its attributes. */
[[gnu::noinline]] void handle_arguments_check_keyval(struct call* call, struct handle_argument argument,
                                                     bool sets_attribute)
{
  const struct keyval* keyval = keyval_from_number((int)(argument.handle >> KEYVAL_NUMBER_SHIFT));
  if (sets_attribute || keyval == nullptr || object_has_handle(keyval))
    handle_arguments_check_use(call, KIND_KEYVAL, &argument);
}

[[gnu::noinline]] void handle_arguments_check_array(struct call* call, enum kind kind, const void* array)
{
  for (int i = 0; array != nullptr && i < call_get_int(call, P_COUNT); i++)
    handles_check_use(&call->context, kind, call_get_handle_at(call, kind, array, i));
}

/* The predefined keyvals are the numbers between MPI_KEYVAL_INVALID and 0. */
static bool is_predefined_keyval(const int* variable)
{
  return variable != nullptr && *variable > MPI_KEYVAL_INVALID && *variable < 0;
}

int handle_arguments_get_error_class(enum kind kind)
{
  static const int error_classes[KIND_COUNT] = {
#define KIND(id, name, family, c_type, error_class, ...) error_class,
#include "report/model/kinds.def"
#undef KIND
  };
  return error_classes[kind];
}

static void check_free(struct call* call, enum kind kind, struct handle_argument argument)
{
  call->released_variable = argument.variable;
  if (kind == KIND_MATCHED_MESSAGE && argument.handle == (uintptr_t)smpi_leaks_MPI_MESSAGE_NO_PROC) {
    call->released = 0;
    return;
  }
  if (UNLIKELY(!handles_check_free(&call->context, kind, argument, &call->released))) {
    call_skip_with_result(call, handle_arguments_get_error_class(kind));
  } else if (kind == KIND_KEYVAL && UNLIKELY(argument.handle == 0) && is_predefined_keyval(argument.variable)) {
    handle_misuse_report_predefined_free(&call->context, kind);
    call_skip_with_result(call, handle_arguments_get_error_class(kind));
  }
}

static void record_release(struct call* call, enum kind kind)
{
  if (LIKELY(handles_is_reference_live(&call->context, call->released)))
    handles_release_reference(&call->context, kind, call->released, call->released_variable);
}

static void record_handle_properties(const struct call* call, enum kind kind)
{
  struct slot* slot = handle_table_get_slot(call->created);
  if (kind == KIND_COMMUNICATOR)
    slot->member_count = (uint64_t)communicator_from_handle((MPI_Comm)slot->handle)->all_members->size;
  else if (kind == KIND_GROUP)
    slot->member_count = (uint64_t)group_from_handle((MPI_Group)slot->handle)->members->size;
  else if (kind == KIND_DATATYPE)
    slot->bytes = (uint64_t)datatype_from_handle((MPI_Datatype)slot->handle)->size;
  else if (kind == KIND_MEMORY)
    slot->bytes = (uint64_t)call_get_aint(call, P_BYTES);
  else if (kind == KIND_FILE && call_has_parameter(call, P_NAME))
    handle_table_set_name(call->created, g_strdup(call_get_pointer(call, P_NAME)));
}

static void record_creation(struct call* call, enum kind kind, struct handle_argument argument)
{
  if (kind == KIND_DATATYPE && argument.handle == (uintptr_t)MPI_DATATYPE_NULL)
    return;
  call->created = handles_acquire_reference(&call->context, kind, argument);
  if (call->created != 0)
    record_handle_properties(call, kind);
}

#define KIND(id, ...)                                                                                                  \
  HOT_PATH static void check_free_##id(struct call* call, const struct handle_argument* argument)                      \
  {                                                                                                                    \
    check_free(call, KIND_##id, *argument);                                                                            \
  }                                                                                                                    \
  HOT_PATH static void record_release_##id(struct call* call)                                                          \
  {                                                                                                                    \
    record_release(call, KIND_##id);                                                                                   \
  }                                                                                                                    \
  HOT_PATH static void record_creation_##id(struct call* call, const struct handle_argument* argument)                 \
  {                                                                                                                    \
    record_creation(call, KIND_##id, *argument);                                                                       \
  }
#include "report/model/kinds.def"
#undef KIND

/* The functions of the kinds that are not handles are unreferenced, and the compiler removes them. */
#define IF_HANDLE(id, function) (KIND_##id < HANDLE_KIND_COUNT ? function##_##id : nullptr)

const struct handle_functions handle_functions_by_kind[KIND_COUNT] = {
#define KIND(id, ...) {IF_HANDLE(id, check_free), IF_HANDLE(id, record_release), IF_HANDLE(id, record_creation)},
#include "report/model/kinds.def"
#undef KIND
};
