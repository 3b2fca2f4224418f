/* Reads lines of the user's source files. */
#ifndef SMPI_LEAKS_FORMATS_SOURCE_LINES_H
#define SMPI_LEAKS_FORMATS_SOURCE_LINES_H

#include "report/model/trace.h"

#include <stddef.h>

/* Returns line `line_number` of the file of `frame`, escaped and truncated to `max_length` bytes. The caller frees it.
 * Returns nullptr if the file is unreadable, or was modified after the build. */
char* source_lines_format_line(const struct frame* frame, int line_number, size_t max_length);

/* Returns the same line unmodified. It is valid until format_destroy. */
const char* source_lines_get_raw_line(const struct frame* frame, int line_number);

#endif
