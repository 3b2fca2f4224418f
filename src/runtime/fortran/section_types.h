/* Datatypes that address an array section. MPI interprets a count and a datatype as if the section's elements were
 * copied to a contiguous buffer. So each displacement in that buffer is mapped to one from the section's first element.
 * Consecutive data becomes nested vectors, in constant time and memory, and any other data a list of its runs. */
#ifndef SMPI_LEAKS_FORTRAN_SECTION_TYPES_H
#define SMPI_LEAKS_FORTRAN_SECTION_TYPES_H

#include "runtime/objects/datatype.h"
#include "runtime/state/bytes/array_descriptor.h"

/* Returns a reference to a committed type that has the signature of `count` elements of `type`, or nullptr if their
 * size is 0 or overflows. `section` must not be contiguous, and `count` must be positive. Data beyond it continues its
 * last dimension. */
struct datatype* section_types_create_type(const struct array_descriptor* section, int64_t count,
                                           struct datatype* type);

#endif
