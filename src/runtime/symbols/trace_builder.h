/* Converts the return addresses of a stack to the source frames that a report shows. */
#ifndef SMPI_LEAKS_SYMBOLS_TRACE_BUILDER_H
#define SMPI_LEAKS_SYMBOLS_TRACE_BUILDER_H

#include "report/model/trace.h"
#include "runtime/stacktrace/stack_types.h"

/* Overwrites `*trace`. The caller frees its `header_frames` and `system_frames`. Must run on the auxiliary stack. */
void trace_builder_symbolize_stack(stack_id stack, struct trace* trace);

#endif
