/* Finds the arguments of a call in the source text, since the debug information does not record them. */
#ifndef SMPI_LEAKS_SYMBOLS_SOURCE_ARGUMENTS_H
#define SMPI_LEAKS_SYMBOLS_SOURCE_ARGUMENTS_H

#include "report/model/trace.h"

/* Whether the call at the line of `frame` has the variable `name` among its arguments. Comments, strings, members and
 * operands of sizeof do not count. Returns false for a line with several calls, and if the file is missing or newer
 * than its object. Must run on the auxiliary stack. */
bool source_arguments_has_variable(const struct frame* frame, const char* name, bool is_fortran);

#endif
