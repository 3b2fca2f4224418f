/* Runs a call that Fortran makes, through mpif.h, mpi or mpi_f08.
 *
 * Each entry point has a signature, which is generated from the call table and names the conversion of each parameter.
 * One pass converts the scalars to C, and a second one, which few calls need, the arrays and strings. The call then
 * passes through the checks and the pipeline like one from C, with the entry point's frame. A last pass stores the
 * outputs. The checks identify a handle by the program's variable, and not by the converted copy: see call.h. */
#ifndef SMPI_LEAKS_FORTRAN_BINDING_H
#define SMPI_LEAKS_FORTRAN_BINDING_H

#include "runtime/fortran/fortran_call.h"

/* `registers` holds the first arguments of the entry point. The others are on the stack above `frame`. */
void binding_run_call(const struct fortran_signature* signature, const machine_word* registers, const uintptr_t* frame);

#endif
