/* The frames of system libraries in a stack. Reports omit them, but suppression rules match them. */
#ifndef SMPI_LEAKS_SYMBOLS_SYSTEM_FRAMES_H
#define SMPI_LEAKS_SYMBOLS_SYSTEM_FRAMES_H

#include "report/model/trace.h"
#include "runtime/stacktrace/stack_types.h"

/* Sets `trace->system_frames` and `trace->system_count` from `stack`, without the module's own frames. */
void system_frames_fill_trace(struct trace* trace, stack_id stack);

#endif
