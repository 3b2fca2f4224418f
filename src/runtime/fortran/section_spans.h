/* Repairs the `span` of an array descriptor.
 *
 * The span exceeds the element size only for a pointer to components. But gfortran 16 leaves it uninitialized when it
 * assigns the result of a library intrinsic, such as `pack`, to an allocatable array, and copies it into the descriptor
 * of each section of that array. So a span is kept only if the array is in a static or local variable, or fits in a
 * recorded heap block. The blocks that libgfortran allocates are not recorded. */
#ifndef SMPI_LEAKS_FORTRAN_SECTION_SPANS_H
#define SMPI_LEAKS_FORTRAN_SECTION_SPANS_H

#include "common/branch_hints.h"
#include "runtime/state/bytes/array_descriptor.h"

/* The span of `array` must exceed its element size. `frame` is that of the entry point. */
bool section_spans_is_uninitialized(const struct array_descriptor* array, const uintptr_t* frame);

static inline void section_spans_repair_descriptor(struct array_descriptor* array, const uintptr_t* frame)
{
  if (array->rank != 0 && UNLIKELY(array->span > (ptrdiff_t)array->element_size) &&
      section_spans_is_uninitialized(array, frame))
    array->span = (ptrdiff_t)array->element_size;
}

#endif
