/* Splits a user's text file into lines. Accepts LF, CRLF and CR line endings, and byte-order marks. */
#ifndef SMPI_LEAKS_COMMON_TEXT_LINES_H
#define SMPI_LEAKS_COMMON_TEXT_LINES_H

#include <glib.h>

/* `line` is trimmed, and may be modified. Returns false and sets `error` if it is invalid. */
typedef bool line_parser(char* line, int line_number, void* context, GError** error);

/* Calls `parse_line` for each line of `text` that is not blank and does not start with #. An error message is prefixed
 * with `name` and the line number. */
bool text_lines_parse(const char* name, const char* text, size_t length, line_parser* parse_line, void* context,
                      GError** error);

#endif
