/* The binding and the checks of every call. Each entry point is a specialization of wrap_call for one row, so it
 * contains only the code for that call's handles. If no later stage has a handler, it is the only frame between the
 * application and the implementation. */
#ifndef SMPI_LEAKS_INTERCEPT_WRAPPER_H
#define SMPI_LEAKS_INTERCEPT_WRAPPER_H

#include "common/branch_hints.h"
#include "runtime/intercept/argument_validation.h"
#include "runtime/intercept/check_stage.h"
#include "runtime/intercept/handle_arguments.h"
#include "runtime/intercept/observers.h"
#include "runtime/intercept/pipeline.h"

/* Without optimization nothing would be folded, and the copies would only take long to compile. */
#ifdef __OPTIMIZE__
#define SPECIALIZED [[gnu::always_inline]] static inline
#else
#define SPECIALIZED static inline
#endif
#define UNROLLED _Pragma("GCC unroll 16")

enum { KIND_NONE = KIND_COUNT };

enum handle_use { USE_NONE, USE_IN, USE_POINTER, USE_ARRAY, USE_KEY, USE_OUT, USE_FREE, USE_CUSTOM };

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the columns of parameters.def, folded at compile time */
static const struct role_properties {
  uint8_t use;
  uint8_t kind;
  const char* c_type;
} role_properties[ROLE_COUNT] = {
#define PARAMETER(role, use, kind, ...) {USE_##use, KIND_##kind, __VA_ARGS__},
#include "runtime/intercept/parameters.def"
#undef PARAMETER
};

/* The compile-time constants of one entry point. */
struct signature {
  enum call_id id;
  const struct observer* observer;
  const uint8_t* roles;
  int parameter_count;
  enum binding binding;
};

SPECIALIZED struct handle_argument read_keyval_argument(machine_word argument, bool is_by_value)
{
  int keyval = is_by_value ? (int)argument : *(const int*)argument;
  return (struct handle_argument){handle_table_make_keyval_handle(keyval),
                                  is_by_value ? nullptr : (const void*)argument};
}

SPECIALIZED struct handle_argument read_handle_argument(const struct call* call, struct signature signature, int index)
{
  struct role_properties properties = role_properties[signature.roles[index]];
  machine_word argument = call->arguments[index + 1];
  bool is_by_value = properties.use == USE_IN || properties.use == USE_KEY;
  if (!is_by_value && argument == 0)
    return (struct handle_argument){};
  if (properties.kind == KIND_KEYVAL)
    return read_keyval_argument(argument, is_by_value);
  if (properties.kind == KIND_MEMORY)
    return properties.use == USE_FREE ? (struct handle_argument){argument}
                                      : call_read_c_handle((const uintptr_t*)argument);
  if (is_by_value)
    return (struct handle_argument){argument};
  struct handle_argument handle = call_read_c_handle((const uintptr_t*)argument);
  if (signature.binding == BINDING_FORTRAN)
    handle.variable = (const void*)call->fortran_arguments[index + 1];
  return handle;
}

/* Ends with the global lock released. */
SPECIALIZED void run_checks_before(struct call* call, struct signature signature)
{
  UNROLLED
  for (int i = 0; i < signature.parameter_count; i++) {
    struct role_properties properties = role_properties[signature.roles[i]];
    if (properties.kind == KIND_KEYVAL && (properties.use == USE_IN || properties.use == USE_KEY))
      handle_arguments_check_keyval(call, read_handle_argument(call, signature, i), properties.use == USE_IN);
    else if (properties.use == USE_IN || properties.use == USE_POINTER)
      call->slots[i + 1] = handle_arguments_check_use(
          call, properties.kind, (struct handle_argument[]){read_handle_argument(call, signature, i)});
    else if (properties.use == USE_ARRAY)
      handle_arguments_check_array(call, properties.kind, (const void*)call->arguments[i + 1]);
    else if (properties.use == USE_FREE)
      handle_functions_by_kind[properties.kind].check_free(
          call, (struct handle_argument[]){read_handle_argument(call, signature, i)});
  }
  if (LIKELY(argument_validation_check_call(call, signature.roles, signature.parameter_count)) &&
      signature.observer->before != nullptr)
    signature.observer->before(call);
  check_stage_suspend_call(call);
}

SPECIALIZED void run_checks_after(struct call* call, struct signature signature)
{
  check_stage_resume_call(call);
  UNROLLED
  for (int i = 0; i < signature.parameter_count; i++) {
    struct role_properties properties = role_properties[signature.roles[i]];
    /* A call may release its handle although it fails, as MPI_Mrecv does with a truncated message. */
    if (properties.use == USE_FREE &&
        (LIKELY(call->result == MPI_SUCCESS) || read_handle_argument(call, signature, i).handle == 0))
      handle_functions_by_kind[properties.kind].record_release(call);
    else if (properties.use == USE_OUT && call->result == MPI_SUCCESS)
      handle_functions_by_kind[properties.kind].record_creation(
          call, (struct handle_argument[]){read_handle_argument(call, signature, i)});
  }
  if (signature.observer->after != nullptr && LIKELY(call->route != ROUTE_REJECT))
    signature.observer->after(call);
  check_stage_end_call(call);
}

/* The arguments of `call` must be set. `frame` is that of the function that the application has called. */
SPECIALIZED machine_word run_call(struct call* call, const uintptr_t* frame, struct signature signature)
{
  const struct call_row* row = &call_rows[signature.id];
  bool is_checked = check_stage_begin_call(call, row, frame, signature.binding);
  if (UNLIKELY(!is_checked)) {
    call->row = row;
    return (machine_word)pipeline.run_unchecked_call(call);
  }
  call->route = pipeline.routes[signature.id];
  run_checks_before(call, signature);
  machine_word returned =
      LIKELY(call->route == ROUTE_DIRECT)
          ? pipeline_invoke_function(pipeline.implementations[signature.id], call, signature.parameter_count)
          : (machine_word)pipeline_dispatch_call(call);
  bool returns_value =
      (int)returned != MPI_SUCCESS && call_row_has_flag(row, FLAG_RETURNS_HANDLE | FLAG_RETURNS_INTEGER);
  call->result = (int)returned;
  if (UNLIKELY(call->result != MPI_SUCCESS) && !returns_value && ranks.are_tracked)
    returned = (machine_word)pipeline.raise_error(call, call->result);
  if (UNLIKELY(!ranks.are_tracked))
    return returned;
  if (UNLIKELY(call->context.rank->has_orphan_requests))
    pipeline.poll_orphan_requests(call->context.rank);
  run_checks_after(call, signature);
  return returned;
}

/* `registers` holds the first arguments. The others are on the stack above `frame`. */
SPECIALIZED machine_word wrap_call(struct call* call, const machine_word* registers, const uintptr_t* frame,
                                   struct signature signature)
{
  UNROLLED
  for (int i = 0; i < signature.parameter_count; i++)
    call->arguments[i + 1] =
        i < ARGUMENT_REGISTER_COUNT ? registers[i] : processor_get_stack_arguments(frame)[i - ARGUMENT_REGISTER_COUNT];
  return run_call(call, frame, signature);
}

#endif
