/* Runs an mpi_f08 call that has an array section with gaps as a buffer.
 *
 * Where one count and one datatype describe the buffer, they are replaced by one element of a type that addresses the
 * section. The transfer and all checks then concern the program's own memory. A collective that splits or reduces the
 * buffer gets a contiguous copy instead: see section_copies.h. */
#ifndef SMPI_LEAKS_FORTRAN_SECTIONS_H
#define SMPI_LEAKS_FORTRAN_SECTIONS_H

#include "runtime/fortran/fortran_call.h"
#include "runtime/state/bytes/array_descriptor.h"

/* All arguments of `call` must be converted. Returns its error code. */
int sections_run_call(struct fortran_call* call, const uintptr_t* frame);

#endif
