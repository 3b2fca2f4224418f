/* The checks of each call from Fortran, specialized like those of the C entry points. */
#include "runtime/intercept/entry_points.h"
#include "runtime/intercept/role_lists.h"
#include "runtime/intercept/wrapper.h"

#define CALL(name, observer, ...)                                                                                      \
  static int run_##name(struct call* call, const uintptr_t* frame)                                                     \
  {                                                                                                                    \
    return (int)run_call(call, frame,                                                                                  \
                         (struct signature){CALL_##name, &observer_##observer, roles_##name, sizeof roles_##name - 1,  \
                                            BINDING_FORTRAN});                                                         \
  }
#include "runtime/intercept/calls.def"
#undef CALL

int entry_points_run_fortran_call(struct call* call, const uintptr_t* frame)
{
  static int (*const wrappers[CALL_COUNT])(struct call*, const uintptr_t*) = {
#define CALL(name, ...) run_##name,
#include "runtime/intercept/calls.def"
#undef CALL
  };
  return wrappers[call->row->id](call, frame);
}
