/* Exempts the handles and heap blocks that a shared library stores in static variables. Unless each rank has its own
 * copy of the library, the ranks overwrite each other's values, which causes faults that a real MPI would not have.
 *
 * The decision is made for each creation stack, at its first creation and its first release. The stack is exempt if the
 * variable of either call is a static of such a library, or if at the release the writable segments of such a library
 * on the creation stack refer to the object. */
#ifndef SMPI_LEAKS_STATE_SHARED_STATICS_H
#define SMPI_LEAKS_STATE_SHARED_STATICS_H

#include "runtime/stacktrace/stacks.h"

void shared_statics_init(void);
void shared_statics_destroy(void);

/* `variable` is the address to which the call wrote the handle, or nullptr. */
void shared_statics_record_creation(stack_id creation_stack, const void* variable);

/* `value` is the handle or the block's start address. `variable` is the address from which the call read it, or
 * nullptr. */
void shared_statics_record_release(stack_id creation_stack, uint32_t owner_world_rank, uintptr_t value,
                                   const void* variable);

/* Returns whether the objects of `creation_stack` are exempt. If so, a remark will name their library. */
bool shared_statics_try_exempt_stack(stack_id creation_stack);

/* Appends to `remarks` one string, which the caller frees, for each library that has caused an exemption. */
void shared_statics_append_remarks(GPtrArray* remarks);

#endif
