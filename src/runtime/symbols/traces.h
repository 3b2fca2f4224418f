/* The trace of each stack. Symbolization is deferred until a report or a check reads the frames. */
#ifndef SMPI_LEAKS_SYMBOLS_TRACES_H
#define SMPI_LEAKS_SYMBOLS_TRACES_H

#include "report/model/trace.h"
#include "runtime/stacktrace/stacks.h"

/* Returns nullptr if `stack` is 0. A new trace is empty until the next traces_symbolize_pending. It stays valid until
 * symbolizer_destroy. */
const struct trace* traces_get(stack_id stack);

/* Symbolizes all traces that traces_get has returned. Must run on the auxiliary stack. */
void traces_symbolize_pending(void);

/* traces_get and traces_symbolize_pending in one, for a caller on any stack. */
const struct trace* traces_get_symbolized(stack_id stack);

/* Whether the innermost user frames have the same file and line or, without debug information, the same address. */
bool traces_has_same_source_location(stack_id first, stack_id second);

#endif
