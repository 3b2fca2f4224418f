/* Finds the extent of a string literal. A literal has no symbol and may contain null characters, so the literals of the
 * caller's source file are parsed, once for each call site, and searched for in memory. */
#ifndef SMPI_LEAKS_BOUNDS_STRING_LITERALS_H
#define SMPI_LEAKS_BOUNDS_STRING_LITERALS_H

#include "runtime/state/call_context.h"
#include "runtime/symbols/variables.h"

void string_literals_init(void);
void string_literals_destroy(void);

/* Returns the extent of the caller's literal in which `buffer` begins. `constants` is the enclosing range that has no
 * symbol. The result is empty if no literal matches, or if `buffer` cannot overrun one because it does not extend past
 * a null character. */
struct memory_extent string_literals_find_extent(const struct call_context* context, struct memory_extent constants,
                                                 struct memory_extent buffer);

#endif
