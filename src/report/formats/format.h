/* Formats counts, times and frames as plain text, which each report format escapes. The caller frees a char* result. */
#ifndef SMPI_LEAKS_FORMATS_FORMAT_H
#define SMPI_LEAKS_FORMATS_FORMAT_H

#include "report/formats/format_state.h"
#include "report/model/trace.h"

/* The significant digits of a simulated time in reports. */
#define TIME_DIGITS 7

/* "12 communicators" */
char* format_count(uint64_t count, const char* singular, const char* plural);

/* `format` is one printf conversion for a double. */
char* format_time(double seconds, const char* format);

/* "solver.c:41", or "solver+0x11a9" */
char* format_source_location(const struct frame* frame);

/* Returns the result of cxx_names_abbreviate, or "??". */
const char* format_function_name(const struct frame* frame);

/* Appends `argument` to the shell command `command`, quoted if necessary. */
void append_shell_argument(GString* command, const char* argument);

#endif
