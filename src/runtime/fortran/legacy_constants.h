/* Some constants of SMPI's mpif.h differ from those of its smpi.h, which the module and its own Fortran interfaces use.
 * These functions convert a value for the caller of `frame`, if no compiler wrapper of the module has linked it. */
#ifndef SMPI_LEAKS_FORTRAN_LEGACY_CONSTANTS_H
#define SMPI_LEAKS_FORTRAN_LEGACY_CONSTANTS_H

#include "runtime/loader/hook.h"

int legacy_constants_convert_error(int error_code, const uintptr_t* frame);
int legacy_constants_read_error(int error_code, const uintptr_t* frame); /* the inverse */
int legacy_constants_convert_topology(int topology, const uintptr_t* frame);

/* SMPI's predefined attribute callbacks are the integers 0 and 1. Returns that integer, which is their value in C too,
 * or else `procedure`. No machine code begins with those bytes. */
static inline machine_word legacy_constants_convert_callback(const void* procedure)
{
  uint32_t value;
  __builtin_memcpy(&value, procedure, sizeof value);
  return value <= 1 ? value : (machine_word)procedure;
}

#endif
