/* One MPI call as it passes down the pipeline, and access to its arguments by role. */
#ifndef SMPI_LEAKS_INTERCEPT_CALL_H
#define SMPI_LEAKS_INTERCEPT_CALL_H

#include "runtime/checks/handles/handles.h"
#include "runtime/intercept/call_table.h"
#include "runtime/loader/hook.h"

#include <smpi/smpi.h>

/* Inlines every callee that is not marked gnu::noinline. */
#define HOT_PATH [[gnu::flatten, gnu::noinline]]

/* What follows the checks. */
enum call_route : uint8_t {
  ROUTE_DIRECT,   /* no stage has a handler, so the wrapper calls the implementation itself */
  ROUTE_DISPATCH, /* pipeline_dispatch_call */
  ROUTE_SKIP,     /* nothing: the checks have set `result` */
  ROUTE_REJECT    /* only the error handler, for the invalid argument that `result` classifies */
};

struct call {
  struct call_context context; /* of the application's call, also in the calls that stages derive from it */
  const struct call_row* row;
  enum binding binding;
  bool is_cold; /* see check_stage.cold_call_count */
  enum call_route route;
  int result;
  machine_word arguments[1 + MAX_PARAMETERS]; /* by position; element 0 is 0, the value of an absent parameter */
  const machine_word* fortran_arguments;      /* in a call from Fortran: the same before their conversion */

  /* The checks set the remaining members. They are zero in a call that PIPELINE_CALL creates. */
  slot_id released; /* the handle that the call frees */
  const void* released_variable;
  slot_id created;                   /* the output handle */
  slot_id slots[1 + MAX_PARAMETERS]; /* of the input handles, by position */
  struct operation* operation;
  struct request_storage* request_storage;
  slot_id* requests; /* the slots of the REQUESTS argument */
  int request_count;
  MPI_Status* statuses; /* nullptr if ignored */
  MPI_Status substitute_status;
};

/* Returns the calling rank's innermost call, for an implementation, which gets only its arguments. */
static inline const struct call* call_get_current(void)
{
  return (const struct call*)ranks_get_running()->current.context;
}

/* It determines the convention of a callback, and the meaning of an attribute value. */
static inline bool call_is_fortran(const struct call* call)
{
  return call->binding != BINDING_C;
}

static inline bool call_has_parameter(const struct call* call, enum role role)
{
  return call->row->positions[role] != 0;
}

static inline void* call_get_pointer(const struct call* call, enum role role)
{
  return (void*)call->arguments[call->row->positions[role]];
}

static inline int call_get_int(const struct call* call, enum role role)
{
  return (int)call->arguments[call->row->positions[role]];
}

static inline int call_get_int_or(const struct call* call, enum role role, int default_value)
{
  return call_has_parameter(call, role) ? call_get_int(call, role) : default_value;
}

static inline MPI_Aint call_get_aint(const struct call* call, enum role role)
{
  return (MPI_Aint)call->arguments[call->row->positions[role]];
}

static inline slot_id call_get_slot(const struct call* call, enum role role)
{
  return call->slots[call->row->positions[role]];
}

static inline void call_set_pointer(struct call* call, enum role role, const void* pointer)
{
  call->arguments[call->row->positions[role]] = (machine_word)pointer;
}

static inline void call_set_int(struct call* call, enum role role, int value)
{
  call->arguments[call->row->positions[role]] = (machine_word)value;
}

/* Changes the call to the function `id`. The arguments keep their positions. The caller sets those that `id` adds. */
static inline void call_set_row(struct call* call, enum call_id id)
{
  call->row = &call_rows[id];
}

/* For the checks: the call reaches no later stage, and returns `result` without invoking an error handler. */
static inline void call_skip_with_result(struct call* call, int result)
{
  call->route = ROUTE_SKIP;
  call->result = result;
}

static inline bool call_is_skipped(const struct call* call)
{
  return call->route >= ROUTE_SKIP;
}

/* Returns the STATUS argument, or nullptr if it is MPI_STATUS(ES)_IGNORE. */
static inline MPI_Status* call_get_statuses(const struct call* call)
{
  return (MPI_Status*)call_get_pointer(call, P_STATUS);
}

/* Replaces an ignored STATUS argument with `statuses`, and initializes its `count` elements. */
void call_substitute_statuses(struct call* call, MPI_Status* statuses, int count);

static inline struct handle_argument call_read_c_handle(const uintptr_t* variable)
{
  return (struct handle_argument){*variable, variable};
}

/* Returns the variable of the Fortran program from which the element `index` of `array` was converted. */
static inline const void* call_get_fortran_variable(const struct call* call, const void* array, int index)
{
  for (int position = 1; position <= call->row->parameter_count; position++) {
    if (call->arguments[position] == (machine_word)array)
      return (const MPI_Fint*)call->fortran_arguments[position] + index;
  }
  return nullptr;
}

/* Returns the handle at `index` of `array`, which is an argument of the call. */
static inline struct handle_argument call_get_handle_at(const struct call* call, [[maybe_unused]] enum kind kind,
                                                        const void* array, int index)
{
  struct handle_argument argument = call_read_c_handle((const uintptr_t*)array + index);
  if (UNLIKELY(call_is_fortran(call)))
    argument.variable = call_get_fortran_variable(call, array, index);
  return argument;
}

/* Returns the handle argument at `position`, for a parameter that C passes by value. */
static inline struct handle_argument call_get_handle_argument(const struct call* call, [[maybe_unused]] enum kind kind,
                                                              int position)
{
  return (struct handle_argument){call->arguments[position]};
}

#endif
