/* Determines whose mpi.h or Fortran interface a caller uses, for the values that are ambiguous or wrong in SMPI's. */
#ifndef SMPI_LEAKS_INTERCEPT_MODULE_HEADER_H
#define SMPI_LEAKS_INTERCEPT_MODULE_HEADER_H

#include "runtime/intercept/call.h"

/* Whether the object that has called the function of `frame` is known to be compiled with the module's declarations. */
bool module_header_is_used_at_frame(const uintptr_t* frame, enum binding binding);

static inline bool module_header_is_used_by_caller(const struct call* call)
{
  return module_header_is_used_at_frame(call->context.activation.frame, call->binding);
}

#endif
