/* The source language of a stack, from the name of its innermost source file. */
#ifndef SMPI_LEAKS_SYMBOLS_SOURCE_LANGUAGE_H
#define SMPI_LEAKS_SYMBOLS_SOURCE_LANGUAGE_H

#include "runtime/stacktrace/stacks.h"

enum source_language { LANGUAGE_UNKNOWN, LANGUAGE_FORTRAN, LANGUAGE_OTHER };

/* The first call for `stack` symbolizes it. Returns LANGUAGE_UNKNOWN without debug information. */
enum source_language source_language_get(stack_id stack);

#endif
