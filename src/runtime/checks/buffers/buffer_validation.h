/* The checks on the buffer arguments of one call, before SMPI accesses them. */
#ifndef SMPI_LEAKS_BUFFER_VALIDATION_H
#define SMPI_LEAKS_BUFFER_VALIDATION_H

#include "runtime/checks/buffers/buffer.h"

/* Reports a buffer of `list` that overruns its object, or that overlaps another buffer of `list`. Removes the buffers
 * that are empty, overrun or lie in folded memory, which need no further check. `outlives_call` is false for a blocking
 * call. `request` is the address of the call's output request, or nullptr. */
void buffer_validation_check_list(struct call_context* context, struct buffer_list* list, bool outlives_call,
                                  const void* request);

#endif
