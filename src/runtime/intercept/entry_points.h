/* The functions that the application calls instead of SMPI's: one for each call. */
#ifndef SMPI_LEAKS_INTERCEPT_ENTRY_POINTS_H
#define SMPI_LEAKS_INTERCEPT_ENTRY_POINTS_H

#include "runtime/intercept/call.h"

#include <glib.h>

/* Initializes the call table, and appends a struct hook for each entry point to `hooks`. */
void entry_points_add_hooks(GArray* hooks);

/* Runs the checks and the later stages for a call from Fortran, and returns its error code. The row of `call`, its
 * arguments and its Fortran arguments must be set. `frame` is that of the function that the application has called. */
int entry_points_run_fortran_call(struct call* call, const uintptr_t* frame);

#endif
