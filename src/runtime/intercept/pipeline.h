/* The pipeline of an MPI call: binding (C or Fortran), checks, scheduler, conformance, SMPI.
 *
 * The binding and the checks are compiled into each entry point (wrapper.h). The scheduler and the conformance stage
 * each have at most one handler for each call. A call goes to the first stage that has a handler for it, and if neither
 * has, the entry point directly calls its implementation: that of the conformance stage, or else SMPI's. A handler
 * receives the call as its argument, and calls the stages after its own any number of times: with that call, with a
 * modified copy (call_set_int, call_set_pointer, call_set_row), or with a new call (PIPELINE_CALL). Handlers and
 * implementations run as the calling rank, without the global lock. */
#ifndef SMPI_LEAKS_INTERCEPT_PIPELINE_H
#define SMPI_LEAKS_INTERCEPT_PIPELINE_H

#include "runtime/intercept/call.h"

enum pipeline_stage : uint8_t { STAGE_SCHEDULER, STAGE_CONFORMANCE, STAGE_COUNT };

/* The call's error code. With FLAG_RETURNS_HANDLE it is the handle. */
typedef intptr_t call_result;

typedef call_result call_handler(const struct call* call);

struct collective_shape;

/* The zero value has no handlers. */
struct pipeline {
  enum call_route routes[CALL_COUNT];
  function implementations[CALL_COUNT];
  function smpi_functions[CALL_COUNT]; /* set when the hooks are installed; nullptr if SimGrid lacks the call */
  call_handler* handlers[CALL_COUNT][STAGE_COUNT];
  /* Invokes the error handler for a call that fails with `error_code`. Returns the code that the program gets. */
  int (*raise_error)(const struct call* call, int error_code);
  /* Returns the error code with which the conformance stage will reject the collective `call`, or MPI_SUCCESS. */
  int (*validate_collective)(const struct call* call, const struct collective_shape* shape);
  /* Follows each call of a rank that has_orphan_requests. */
  void (*poll_orphan_requests)(struct rank* rank);
  /* Runs a call that no rank makes, or that follows the end of the run. Only its row and arguments are set. */
  call_handler* run_unchecked_call;
};

extern struct pipeline pipeline;

/* Sets the handler of `stage` for the call `id`. nullptr removes it. */
void pipeline_set_handler(enum pipeline_stage stage, enum call_id id, call_handler* handler);

/* Replaces SMPI's function with `implementation`, which has the C prototype of the call `id`. */
void pipeline_set_implementation(enum call_id id, function implementation);

/* The same for MPI_`name`, with a check of the prototype against smpi.h. */
#define PIPELINE_IMPLEMENT(name, implementation)                                                                       \
  pipeline_set_implementation(CALL_##name, (function)(typeof(&PMPI_##name)){implementation})

/* Removes all handlers of `stage`. */
void pipeline_remove_handlers(enum pipeline_stage stage);

/* Runs the stages after the checks, unless the checks have skipped the call. */
call_result pipeline_dispatch_call(const struct call* call);

/* Passes `call` to the stages after `current_stage`. */
call_result pipeline_forward_call(enum pipeline_stage current_stage, const struct call* call);

/* Implements PIPELINE_CALL. `arguments` has MAX_PARAMETERS elements. */
call_result pipeline_forward_new_call(enum pipeline_stage current_stage, const struct call* parent, enum call_id id,
                                      const machine_word* arguments);

/* Passes PMPI_`name`(...) to the stages after `current_stage`, on behalf of the call `parent`. The arguments are
 * type-checked against smpi.h, and evaluated once. */
#define PIPELINE_CALL(current_stage, parent, name, ...)                                                                \
  ((void)sizeof(PMPI_##name(__VA_ARGS__)),                                                                             \
   pipeline_forward_new_call(current_stage, parent, CALL_##name,                                                       \
                             PIPELINE_ARGUMENTS(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)))
#define PIPELINE_ARGUMENTS(a, b, c, d, e, f, g, h, i, j, k, l, m, ...)                                                 \
  (const machine_word[MAX_PARAMETERS])                                                                                 \
  {                                                                                                                    \
    (machine_word)(a), (machine_word)(b), (machine_word)(c), (machine_word)(d), (machine_word)(e), (machine_word)(f),  \
        (machine_word)(g), (machine_word)(h), (machine_word)(i), (machine_word)(j), (machine_word)(k),                 \
        (machine_word)(l), (machine_word)(m)                                                                           \
  }

/* Calls `callee` with at least the first `argument_count` arguments of `call`. A callee ignores surplus arguments. */
[[gnu::always_inline]] static inline machine_word pipeline_invoke_function(function callee, const struct call* call,
                                                                           int argument_count)
{
  typedef machine_word W;
  const W* a = call->arguments;
  if (argument_count <= 1)
    return ((W (*)(W))callee)(a[1]);
  if (argument_count <= 3)
    return ((W (*)(W, W, W))callee)(a[1], a[2], a[3]);
  if (argument_count <= 6)
    return ((W (*)(W, W, W, W, W, W))callee)(a[1], a[2], a[3], a[4], a[5], a[6]);
  if (argument_count <= 8)
    return ((W (*)(W, W, W, W, W, W, W, W))callee)(a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8]);
  return ((W (*)(W, W, W, W, W, W, W, W, W, W, W, W, W))callee)(a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9],
                                                                a[10], a[11], a[12], a[13]);
}

#endif
