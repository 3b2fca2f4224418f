/* Rejects the calls whose arguments are invalid by their role, so that no later code reads them.
 *
 * Each entry point compiles in one comparison for each argument, which accepts the common values. A handle is valid if
 * the handle checks have found its slot. Any other value takes the slow path, which knows the rare valid values and the
 * ignored arguments, and describes the error. The handles come first, since a rank is relative to its communicator. */
#ifndef SMPI_LEAKS_INTERCEPT_ARGUMENT_VALIDATION_H
#define SMPI_LEAKS_INTERCEPT_ARGUMENT_VALIDATION_H

#include "runtime/intercept/call.h"
#include "runtime/objects/communicator.h"
#include "runtime/objects/datatype.h"

enum argument_rule : uint8_t {
  RULE_NONE,
  RULE_HANDLE,
  RULE_INFO, /* a handle that is usually null */
  RULE_HANDLE_VARIABLE,
  RULE_FREED_HANDLE,
  RULE_TYPE_ARRAY,
  RULE_OPTIONAL_TYPE, /* the implementation knows whether it is ignored */
  /* The following rules may read the handles. */
  RULE_POINTER,
  RULE_ARRAY, /* of COUNT elements, or of one */
  RULE_BUFFER,
  RULE_COUNT,
  RULE_RANK,
  RULE_TAG
};

/* clang-format off */
static const enum argument_rule argument_rules[ROLE_COUNT] = {
    [P_COMM] = RULE_HANDLE, [P_GROUP] = RULE_HANDLE, [P_TYPE] = RULE_HANDLE, [P_BUFFER_TYPE] = RULE_HANDLE,
    [P_TARGET_TYPE] = RULE_HANDLE, [P_OP] = RULE_HANDLE, [P_REQUEST] = RULE_HANDLE, [P_WIN] = RULE_HANDLE,
    [P_OPEN_FILE] = RULE_HANDLE, [P_ERRHANDLER] = RULE_HANDLE, [P_MESSAGE] = RULE_HANDLE,
    [P_INFO] = RULE_INFO,
    [P_TYPE_VARIABLE] = RULE_HANDLE_VARIABLE,
    [P_FREE_COMM] = RULE_FREED_HANDLE, [P_FREE_GROUP] = RULE_FREED_HANDLE, [P_FREE_TYPE] = RULE_FREED_HANDLE,
    [P_FREE_OP] = RULE_FREED_HANDLE, [P_FREE_REQUEST] = RULE_FREED_HANDLE, [P_FREE_WIN] = RULE_FREED_HANDLE,
    [P_FREE_FILE] = RULE_FREED_HANDLE, [P_FREE_INFO] = RULE_FREED_HANDLE, [P_FREE_ERRHANDLER] = RULE_FREED_HANDLE,
    [P_FREE_MESSAGE] = RULE_FREED_HANDLE,
    [P_TYPES] = RULE_TYPE_ARRAY,
    [P_SEND_TYPE] = RULE_OPTIONAL_TYPE, [P_RECV_TYPE] = RULE_OPTIONAL_TYPE,
    [P_NEW_COMM] = RULE_POINTER, [P_NEW_GROUP] = RULE_POINTER, [P_NEW_TYPE] = RULE_POINTER, [P_NEW_OP] = RULE_POINTER,
    [P_NEW_REQUEST] = RULE_POINTER, [P_NEW_WIN] = RULE_POINTER, [P_NEW_FILE] = RULE_POINTER,
    [P_NEW_INFO] = RULE_POINTER, [P_NEW_ERRHANDLER] = RULE_POINTER, [P_NEW_MESSAGE] = RULE_POINTER,
    [P_NEW_MEMORY] = RULE_POINTER, [P_NEW_BASE] = RULE_POINTER, [P_PREDEFINED_TYPE] = RULE_POINTER,
    [P_PARENT_COMM] = RULE_POINTER, [P_NEW_KEYVAL] = RULE_POINTER, [P_FREE_KEYVAL] = RULE_POINTER,
    [P_OUT_INT] = RULE_POINTER, [P_OUT_AINT] = RULE_POINTER, [P_OUT_OFFSET] = RULE_POINTER,
    [P_OUT_LARGE_COUNT] = RULE_POINTER, [P_OUT_STRING] = RULE_POINTER, [P_OUT_ATTRIBUTE] = RULE_POINTER,
    [P_FLAG] = RULE_POINTER, [P_COMPLETED_COUNT] = RULE_POINTER, [P_INDEX] = RULE_POINTER,
    [P_POSITION] = RULE_POINTER, [P_WIDE_POSITION] = RULE_POINTER, [P_DETACHED_BUFFER] = RULE_POINTER,
    [P_STRING] = RULE_POINTER, [P_NAME] = RULE_POINTER, [P_IN_STATUS] = RULE_POINTER, [P_INOUT_STATUS] = RULE_POINTER,
    [P_OP_CALLBACK] = RULE_POINTER, [P_COMM_ERROR_CALLBACK] = RULE_POINTER, [P_WIN_ERROR_CALLBACK] = RULE_POINTER,
    [P_FILE_ERROR_CALLBACK] = RULE_POINTER,
    [P_REQUESTS] = RULE_ARRAY, [P_LENGTHS] = RULE_ARRAY, [P_DISPLACEMENTS] = RULE_ARRAY,
    [P_BYTE_DISPLACEMENTS] = RULE_ARRAY, [P_SIZES] = RULE_ARRAY,
    [P_BUFFER] = RULE_BUFFER, [P_SEND_BUFFER] = RULE_BUFFER, [P_RECV_BUFFER] = RULE_BUFFER,
    [P_COUNT] = RULE_COUNT, [P_TARGET_COUNT] = RULE_COUNT, [P_SEND_COUNT] = RULE_COUNT, [P_RECV_COUNT] = RULE_COUNT,
    [P_DESTINATION] = RULE_RANK, [P_SOURCE] = RULE_RANK, [P_ROOT] = RULE_RANK,
    [P_TAG] = RULE_TAG, [P_SEND_TAG] = RULE_TAG, [P_RECV_TAG] = RULE_TAG,
};
/* clang-format on */

/* For an observer: rejects `call` and returns false unless the argument `keyword` is a valid `handle` of `kind`. */
bool argument_validation_check_handle(struct call* call, enum kind kind, const void* handle, const char* keyword);

/* The slow paths. Each returns false after it has rejected the call. */
bool argument_validation_check_phase(struct call* call);
bool argument_validation_check_argument(struct call* call, enum role role, int position);

/* Whether the call `id` may precede MPI_Init and follow MPI_Finalize. */
bool argument_validation_is_always_callable(enum call_id id);

/* Describes why a call by `rank` is too early or too late. */
const char* argument_validation_describe_phase(const struct rank* rank);

/* Returns the position of the first parameter with `role`, or 0. */
[[gnu::always_inline]] static inline int argument_validation_find_role(const uint8_t* roles, int count, enum role role)
{
#pragma GCC unroll 16
  for (int i = 0; i < count; i++) {
    if (roles[i] == role)
      return i + 1;
  }
  return 0;
}

[[gnu::always_inline]] static inline bool argument_validation_is_common(const struct call* call, const uint8_t* roles,
                                                                        int count, int position)
{
  enum role role = roles[position - 1];
  machine_word value = call->arguments[position];
  int communicator_position = argument_validation_find_role(roles, count, P_COMM);
  switch (argument_rules[role]) {
    case RULE_HANDLE:
      return call->slots[position] != 0 && ((role != P_BUFFER_TYPE && role != P_TARGET_TYPE) ||
                                            datatype_from_handle((MPI_Datatype)value)->is_committed);
    case RULE_INFO:
      return value == 0 || call->slots[position] != 0;
    case RULE_HANDLE_VARIABLE:
      return call->slots[position] != 0;
    case RULE_FREED_HANDLE:
      return call->released != 0;
    case RULE_TYPE_ARRAY:
      return false;
    case RULE_OPTIONAL_TYPE:
      return handle_table_find_slot(value) != 0 ||
             ((MPI_Datatype)value == MPI_DATATYPE_NULL && argument_validation_find_role(roles, count, P_SOURCE) == 0);
    case RULE_POINTER:
    case RULE_ARRAY:
      return value != 0;
    case RULE_BUFFER:
      return (intptr_t)value > 0; /* MPI_BOTTOM and MPI_IN_PLACE are negative */
    case RULE_COUNT:
      return (int)value >= 0;
    case RULE_TAG:
      return (int)value >= 0 || (role != P_SEND_TAG && (int)value == MPI_ANY_TAG &&
                                 argument_validation_find_role(roles, count, P_SOURCE) != 0);
    case RULE_RANK: /* The one-sided calls validate their targets themselves. */
      return communicator_position == 0 || (role == P_SOURCE && (int)value == MPI_ANY_SOURCE) ||
             (unsigned)value <
                 (unsigned)communicator_from_handle((MPI_Comm)call->arguments[communicator_position])->peers->size;
    default:
      return true;
  }
}

/* `roles` has the `count` roles of the call's parameters. Returns false after it has rejected the call. */
[[gnu::always_inline]] static inline bool argument_validation_check_call(struct call* call, const uint8_t* roles,
                                                                         int count)
{
  const struct rank* rank = call->context.rank;
  if (UNLIKELY(!rank->initialized || rank->finalized) && !argument_validation_check_phase(call))
    return false;
#pragma GCC unroll 32
  for (int step = 0; step < 2 * count; step++) {
    bool is_second_pass = step >= count;
    int position = 1 + (is_second_pass ? step - count : step);
    if ((argument_rules[roles[position - 1]] >= RULE_POINTER) == is_second_pass &&
        UNLIKELY(!argument_validation_is_common(call, roles, count, position)) &&
        !argument_validation_check_argument(call, roles[position - 1], position))
      return false;
  }
  return true;
}

#endif
