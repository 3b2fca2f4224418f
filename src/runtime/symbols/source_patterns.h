/* Regular expressions for the tokens of C and C++ source text. */
#ifndef SMPI_LEAKS_SYMBOLS_SOURCE_PATTERNS_H
#define SMPI_LEAKS_SYMBOLS_SOURCE_PATTERNS_H

#include <glib.h>

#define C_COMMENT "//[^\\n]*|/\\*.*?(?:\\*/|$)"
#define C_CHARACTER "'(?:[^'\\\\\\n]|\\\\[^'\\n]*+|\\\\')'"
#define C_STRING "\"(?:[^\"\\\\\\n]++|\\\\.)*+\""
#define C_PREFIXED_STRING "(?:\\b(?:u8|[uUL]))?" C_STRING

static constexpr GRegexCompileFlags REGEX_FLAGS = G_REGEX_RAW | G_REGEX_DOTALL;

#endif
