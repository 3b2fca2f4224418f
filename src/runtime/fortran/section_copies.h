/* Contiguous copies of the array sections that are buffers of a call.
 *
 * When the operation completes, the bytes that it has changed in a copy are stored in the section. The others are left
 * alone, since they may belong to the program or to another operation. The checks read a copy until the program has
 * completed its request, so a later call of that rank frees it. They see it as a heap block of the call's line. */
#ifndef SMPI_LEAKS_FORTRAN_SECTION_COPIES_H
#define SMPI_LEAKS_FORTRAN_SECTION_COPIES_H

#include "runtime/state/bytes/array_descriptor.h"

#include <glib.h>
#include <smpi/smpi.h>

/* Adds a copy of `section` to the list `*copies`, and returns its bytes. `frame` is that of the entry point. */
void* section_copies_add_copy(GSList** copies, const struct array_descriptor* section, bool is_output,
                              const uintptr_t* frame);

/* Takes ownership of `copies` after their call has returned. `handle` is null if the operation is complete. */
void section_copies_finish_call(GSList* copies, MPI_Request handle);

#endif
