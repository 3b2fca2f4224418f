/* gfortran passes an internal procedure, for example as an operator, as the address of code on the stack. A real
 * process of such a program gets an executable stack from the loader, but a rank's stack is a block of the heap. */
#ifndef SMPI_LEAKS_FORTRAN_TRAMPOLINES_H
#define SMPI_LEAKS_FORTRAN_TRAMPOLINES_H

#include <stddef.h>
#include <stdint.h>

/* Makes the calling rank's stack of `stack_bytes` executable, if the program that contains `program_main` uses Fortran.
 * The caller must be one of the outermost functions of that stack. */
void trampolines_enable_stack(uintptr_t program_main, size_t stack_bytes);

#endif
