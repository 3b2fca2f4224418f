#include "runtime/intercept/argument_validation.h"

#include "common/mpi/constants.h"
#include "runtime/checks/handles/quarantine.h"
#include "runtime/intercept/call_errors.h"
#include "runtime/intercept/handle_arguments.h"
#include "runtime/intercept/role_lists.h"
#include "runtime/stacktrace/fault_guard.h"

#include <string.h>

#define REJECT(error_class, ...) call_errors_reject_call(call, error_class, __VA_ARGS__)

enum { KIND_NONE = KIND_COUNT };

static const uint8_t kinds_by_role[ROLE_COUNT] = {
#define PARAMETER(role, use, kind, ...) KIND_##kind,
#include "runtime/intercept/parameters.def"
#undef PARAMETER
};

static const char* const null_names[HANDLE_KIND_COUNT] = {
    [KIND_COMMUNICATOR] = "MPI_COMM_NULL", [KIND_GROUP] = "MPI_GROUP_NULL",
    [KIND_DATATYPE] = "MPI_DATATYPE_NULL", [KIND_OP] = "MPI_OP_NULL",
    [KIND_REQUEST] = "MPI_REQUEST_NULL",   [KIND_WINDOW] = "MPI_WIN_NULL",
    [KIND_FILE] = "MPI_FILE_NULL",         [KIND_ERRHANDLER] = "MPI_ERRHANDLER_NULL",
    [KIND_INFO] = "MPI_INFO_NULL"};

/* Returns the standard's name of the parameter at `position`. */
static const char* get_keyword(const struct call* call, int position)
{
#define LIST_KEYWORD(role, ...) __VA_OPT__(#__VA_ARGS__ "\0")
#define CALL(name, observer, attributes, ...) "" FOR_EACH_PARAMETER(LIST_KEYWORD, __VA_ARGS__),
  static const char* const keyword_lists[CALL_COUNT] = {
#include "runtime/intercept/calls.def"
  };
#undef CALL
  const char* keyword = keyword_lists[call->row->id];
  while (--position > 0)
    keyword += strlen(keyword) + 1;
  return keyword;
}

bool argument_validation_is_always_callable(enum call_id id)
{
  const struct call_row* row = &call_rows[id];
  static const enum call_id calls[] = {CALL_Initialized, CALL_Finalized,   CALL_Get_version,  CALL_Get_library_version,
                                       CALL_Pcontrol,    CALL_Error_class, CALL_Error_string, CALL_Get_address,
                                       CALL_Address,     CALL_Aint_add,    CALL_Aint_diff};
  for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
    if (calls[i] == row->id)
      return true;
  }
  return false;
}

const char* argument_validation_describe_phase(const struct rank* rank)
{
  return rank != nullptr && rank->finalized ? "the rank has called MPI_Finalize already: make this call before it"
                                            : "MPI_Init was not called: call it first";
}

/* The handle checks report a release after MPI_Finalize as a leak, which needs the run to continue. */
static bool skip_late_release(struct call* call)
{
  for (enum role role = 0; role < ROLE_COUNT; role++) {
    if (call->row->positions[role] != 1 ||
        (argument_rules[role] != RULE_FREED_HANDLE && role != P_FREE_KEYVAL && role != P_FREE_MEMORY))
      continue;
    if (call_is_skipped(call) || role == P_FREE_MEMORY)
      return true;
    if (call->released == 0)
      return false;
    if (role == P_FREE_KEYVAL)
      *(int*)call_get_pointer(call, role) = MPI_KEYVAL_INVALID;
    else
      *(void**)call_get_pointer(call, role) = role == P_FREE_TYPE ? MPI_DATATYPE_NULL : nullptr;
    call_skip_with_result(call, MPI_SUCCESS);
    return true;
  }
  return false;
}

bool argument_validation_check_phase(struct call* call)
{
  const struct rank* rank = call->context.rank;
  const struct call_row* row = call->row;
  /* MPI 3.1 forbids these here, but MPI 4 or the common implementations allow them. */
  bool is_tolerated = row->id == CALL_Abort || row->id == CALL_Get_processor_name ||
                      (row->id >= CALL_Info_create && row->id <= CALL_Info_get_valuelen && !rank->finalized) ||
                      call_row_has_flag(row, FLAG_C_ONLY | FLAG_UNSUPPORTED);
  return is_tolerated || argument_validation_is_always_callable(row->id) ||
         (rank->finalized ? skip_late_release(call) : row->attributes.call_class == CLASS_INIT) ||
         REJECT(MPI_ERR_OTHER, "%s", argument_validation_describe_phase(rank));
}

static const struct communicator* get_communicator(const struct call* call)
{
  return communicator_from_handle(call_get_pointer(call, P_COMM));
}

/* The other members of the root's group in an intercommunicator pass no data. The communicator is not yet validated. */
static bool is_idle_member(const struct call* call)
{
  return call_has_parameter(call, P_ROOT) && call_get_int(call, P_ROOT) == MPI_PROC_NULL;
}

struct header_copy {
  enum kind kind;
  const void* handle;
  struct mpi_object header; /* zero unless `handle` is an object of `kind` */
};

static void copy_header(void* context)
{
  struct header_copy* copy = context;
  if (object_from_handle(copy->kind, copy->handle) != nullptr)
    copy->header = *(const struct mpi_object*)copy->handle;
}

bool argument_validation_check_handle(struct call* call, enum kind kind, const void* handle, const char* keyword)
{
  const struct slot* slot = handle_table_get_slot(handle_table_find_slot((uintptr_t)handle));
  if (slot_is_usable(slot) && slot->kind == kind && handle != nullptr)
    return true;
  int error_class = handle_arguments_get_error_class(kind);
  if (handle == nullptr || (kind == KIND_DATATYPE && handle == MPI_DATATYPE_NULL))
    return REJECT(error_class, "%s is %s: pass a valid %s", keyword, null_names[kind], kinds[kind].singular);
  struct header_copy copy = {kind, handle};
  fault_guard_run_callback(copy_header, &copy);
  /* A callback may receive an object that the program has freed, or has not yet received. */
  bool is_in_callback = call->context.activation.outer != nullptr;
  if (copy.header.handle_count != 0 || (copy.header.reference_count != 0 && is_in_callback))
    return true;
  if (copy.header.magic != 0)
    return REJECT(error_class, "%s is %s %s that was freed: free it after its last use", keyword,
                  strchr("aeiou", *kinds[kind].singular) != nullptr ? "an" : "a", kinds[kind].singular);
  return REJECT(error_class, "%s is no %s: check that the variable is initialized", keyword, kinds[kind].singular);
}

static bool allows_null_handle(enum call_id id, enum role role)
{
  return role == P_FREE_MESSAGE /* SMPI's MPI_MESSAGE_NO_PROC */ || id == CALL_Request_get_status ||
         (role == P_OPEN_FILE &&
          (id == CALL_File_set_errhandler || id == CALL_File_get_errhandler || id == CALL_File_call_errhandler));
}

static bool check_input_handle(struct call* call, enum role role, const void* handle, const char* keyword)
{
  if ((handle == nullptr && allows_null_handle(call->row->id, role)) || (role != P_COMM && is_idle_member(call)))
    return true;
  if (!argument_validation_check_handle(call, kinds_by_role[role], handle, keyword))
    return false;
  return (role != P_BUFFER_TYPE && role != P_TARGET_TYPE) || datatype_from_handle((MPI_Datatype)handle)->is_committed ||
         REJECT(MPI_ERR_TYPE, "the %s was never committed: call MPI_Type_commit", keyword);
}

static bool reject_null_pointer(struct call* call, enum role role, const char* keyword)
{
  bool is_status = role == P_IN_STATUS || role == P_INOUT_STATUS;
  return REJECT(MPI_ERR_ARG, "%s is %s", keyword,
                is_status ? "MPI_STATUS_IGNORE or a null pointer: pass the address of a status" : "a null pointer");
}

static bool check_type_array(struct call* call, const MPI_Datatype* types, const char* keyword)
{
  int count = call_get_int(call, P_COUNT);
  if (types == nullptr && count > 0)
    return reject_null_pointer(call, P_TYPES, keyword);
  for (int i = 0; i < count; i++) {
    const struct slot* slot = handle_table_get_slot(handle_table_find_slot((uintptr_t)types[i]));
    if (LIKELY(slot_is_usable(slot) && slot->kind == KIND_DATATYPE))
      continue;
    g_autofree char* element = g_strdup_printf("element %d of %s", i, keyword);
    if (!argument_validation_check_handle(call, KIND_DATATYPE, types[i], element))
      return false;
  }
  return true;
}

/* For an argument that may be ignored, and for a call that cannot fail. An unknown handle may have any value, so it is
 * replaced by a readable address that is no handle. Returns true. */
static bool replace_unknown_handle(struct call* call, int position)
{
  static const struct mpi_object invalid_object;
  uintptr_t handle = call->arguments[position];
  bool is_null = handle == 0 || (MPI_Datatype)handle == MPI_DATATYPE_NULL;
  if (!is_null && call->context.activation.outer == nullptr && handle_table_find_slot(handle) == 0 &&
      quarantine_find_by_handle(handle) == nullptr)
    call->arguments[position] = (machine_word)&invalid_object;
  return true;
}

/* As in MPICH, a point-to-point transfer of no elements needs no datatype. Returns true if the argument at `position`
 * is MPI_DATATYPE_NULL in such a transfer, and replaces it by MPI_BYTE. */
static bool replace_unused_type(struct call* call, enum role role, int position)
{
  static const enum role count_roles[ROLE_COUNT] = {
      [P_BUFFER_TYPE] = P_COUNT, [P_SEND_TYPE] = P_SEND_COUNT, [P_RECV_TYPE] = P_RECV_COUNT};
  bool is_transfer_type = role == P_BUFFER_TYPE || role == P_SEND_TYPE || role == P_RECV_TYPE;
  bool is_point_to_point =
      call_has_parameter(call, P_TAG) || call_has_parameter(call, P_SOURCE) || call_has_parameter(call, P_FREE_MESSAGE);
  if (!is_transfer_type || !is_point_to_point || (MPI_Datatype)call->arguments[position] != MPI_DATATYPE_NULL ||
      call_get_int(call, count_roles[role]) != 0)
    return false;
  call->arguments[position] = (machine_word)MPI_BYTE;
  call->slots[position] = handle_table_find_slot((uintptr_t)MPI_BYTE);
  return true;
}

static bool allows_null_pointer(const struct call* call, enum role role)
{
  bool is_array =
      argument_rules[role] == RULE_ARRAY || (role == P_INDEX && call_has_parameter(call, P_COMPLETED_COUNT));
  return call->row->id == CALL_Init_thread || (is_array && call_get_int_or(call, P_COUNT, 1) <= 0);
}

/* The collectives know which of their buffers are significant. */
static bool check_buffer(struct call* call, enum role role, const void* buffer, const char* keyword)
{
  bool is_collective = call->row->attributes.call_class == CLASS_COLLECTIVE;
  bool has_no_peer = role == P_RECV_BUFFER && call_has_parameter(call, P_SOURCE)
                         ? call_get_int(call, P_SOURCE) == MPI_PROC_NULL
                         : call_get_int(call, P_DESTINATION) == MPI_PROC_NULL || is_idle_member(call);
  if ((is_collective && role != P_BUFFER) || has_no_peer || !call_has_parameter(call, P_BUFFER_TYPE) ||
      call_has_parameter(call, P_FREE_MESSAGE) || call_get_int(call, P_COUNT) <= 0)
    return true;
  if (buffer == MPI_IN_PLACE)
    return REJECT(MPI_ERR_BUFFER, "%s is MPI_IN_PLACE, which this call does not accept", keyword);
  if (!typed_buffer_is_null(typed_buffer_from_arguments(buffer, 1, call_get_pointer(call, P_BUFFER_TYPE))))
    return true;
  return REJECT(MPI_ERR_BUFFER, "%s is %s, but the count is %d: pass the address of the data", keyword,
                buffer == nullptr ? "a null pointer" : "MPI_BOTTOM with a datatype of relative displacements",
                call_get_int(call, P_COUNT));
}

static bool check_count(struct call* call, enum role role, int count, const char* keyword)
{
  bool may_be_ignored = (role == P_SEND_COUNT || role == P_RECV_COUNT) && !call_has_parameter(call, P_SOURCE);
  return may_be_ignored || is_idle_member(call) ||
         REJECT(MPI_ERR_COUNT, "%s is %d, and must not be negative", keyword, count);
}

static const char* describe_peers(const struct communicator* communicator)
{
  if (communicator->is_inter)
    return "the intercommunicator's remote group";
  if (communicator == communicator_get_world())
    return "MPI_COMM_WORLD";
  return communicator == communicator_find_self() ? "MPI_COMM_SELF" : "the communicator";
}

static bool check_rank(struct call* call, enum role role, int rank, const char* keyword)
{
  const struct communicator* communicator = get_communicator(call);
  if (role == P_ROOT ? communicator->is_inter && (rank == MPI_PROC_NULL || rank == SMPI_LEAKS_ROOT)
                     : rank == MPI_PROC_NULL)
    return true;
  int error_class = role == P_ROOT ? MPI_ERR_ROOT : MPI_ERR_RANK;
  if (rank == MPI_ANY_SOURCE)
    return REJECT(error_class, "%s is MPI_ANY_SOURCE, which only a receive or a probe accepts", keyword);
  if (role == P_ROOT && (rank == MPI_PROC_NULL || rank == SMPI_LEAKS_ROOT))
    return REJECT(error_class, "root is %s, which needs an intercommunicator: pass the rank of the root",
                  rank == MPI_PROC_NULL ? "MPI_PROC_NULL" : "MPI_ROOT");
  int size = communicator->peers->size;
  return REJECT(error_class, "rank %d does not exist among the %d rank%s of %s: %s must be from 0 to %d", rank, size,
                size == 1 ? "" : "s", describe_peers(communicator), keyword, size - 1);
}

static bool reject_tag(struct call* call, int tag, const char* keyword)
{
  return tag == MPI_ANY_TAG ? REJECT(MPI_ERR_TAG, "%s is MPI_ANY_TAG, which only a receive or a probe accepts", keyword)
                            : REJECT(MPI_ERR_TAG, "%s is %d, and must not be negative", keyword, tag);
}

[[gnu::noinline]] bool argument_validation_check_argument(struct call* call, enum role role, int position)
{
  if (call_row_has_flag(call->row, FLAG_UNSUPPORTED) || replace_unused_type(call, role, position))
    return true;
  if (call_row_has_flag(call->row, FLAG_RETURNS_INTEGER))
    return replace_unknown_handle(call, position);
  const char* keyword = get_keyword(call, position);
  const void* pointer = (const void*)call->arguments[position];
  int value = (int)call->arguments[position];
  switch (argument_rules[role]) {
    case RULE_HANDLE:
    case RULE_INFO:
      return check_input_handle(call, role, pointer, keyword);
    case RULE_HANDLE_VARIABLE:
    case RULE_FREED_HANDLE:
      if (pointer == nullptr)
        return reject_null_pointer(call, role, keyword);
      return call_is_skipped(call) || check_input_handle(call, role, *(void* const*)pointer, keyword);
    case RULE_TYPE_ARRAY:
      return check_type_array(call, pointer, keyword);
    case RULE_OPTIONAL_TYPE:
      return replace_unknown_handle(call, position);
    case RULE_BUFFER:
      return check_buffer(call, role, pointer, keyword);
    case RULE_COUNT:
      return check_count(call, role, value, keyword);
    case RULE_RANK:
      return check_rank(call, role, value, keyword);
    case RULE_TAG:
      return reject_tag(call, value, keyword);
    default:
      return allows_null_pointer(call, role) || reject_null_pointer(call, role, keyword);
  }
}
