/* Finds the static variables of the program and its libraries in their symbol tables. */
#ifndef SMPI_LEAKS_BOUNDS_STATIC_VARIABLES_H
#define SMPI_LEAKS_BOUNDS_STATIC_VARIABLES_H

#include <stddef.h>
#include <stdint.h>

struct static_variable {
  uintptr_t start;
  size_t size;        /* 0 if no variable was found */
  const char* symbol; /* nullptr for a contiguous range of literals and other constants that have no symbol */
};

struct static_variable static_variables_find_containing(uintptr_t address);

#endif
