/* Comparators for the frames of traces. Each returns a negative, zero or positive value, and ignores the call. */
#ifndef SMPI_LEAKS_MODEL_TRACE_ORDER_H
#define SMPI_LEAKS_MODEL_TRACE_ORDER_H

#include "report/model/trace.h"

typedef int trace_comparator(const struct trace* one, const struct trace* other);

trace_comparator trace_compare_innermost_lines;
trace_comparator trace_compare_sources;        /* the lines and functions of all visible frames */
trace_comparator trace_compare_visible_frames; /* those, and their objects */
trace_comparator trace_compare_hidden_frames;  /* the header frames, then the system frames */

#endif
