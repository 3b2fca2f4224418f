/* Finds string literals in the source text, since neither symbols nor debug information describe them. */
#ifndef SMPI_LEAKS_SYMBOLS_SOURCE_LITERALS_H
#define SMPI_LEAKS_SYMBOLS_SOURCE_LITERALS_H

#include "report/model/trace.h"

#include <glib.h>

/* Returns the string literals of the C or C++ file of `frame`, each a GByteArray of its bytes in memory, including the
 * terminator. The array is empty if the file is missing or newer than its object, or if a literal that may be only part
 * of an object contains a null character. Each file is read once. Must run on the auxiliary stack. */
const GPtrArray* source_literals_get_all(const struct frame* frame);

#endif
