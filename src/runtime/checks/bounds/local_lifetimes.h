/* Detects that a local's lifetime has ended although its frame is unchanged: the function has been called again from
 * the same call site, or a loop has started its next iteration. */
#ifndef SMPI_LEAKS_BOUNDS_LOCAL_LIFETIMES_H
#define SMPI_LEAKS_BOUNDS_LOCAL_LIFETIMES_H

#include "runtime/checks/bounds/buffer_bounds.h"

/* Whether the program counter in the frame of `location` is at a call that only a new activation can reach, or before
 * the declaration of the variable at `address`. For `has_unmerged_calls`, see declarations_is_outside_lifetime. */
bool local_lifetimes_has_ended(const struct call_context* context, const struct stack_location* location,
                               uintptr_t address, bool has_unmerged_calls);

#endif
