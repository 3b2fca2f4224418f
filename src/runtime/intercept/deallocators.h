/* The hooks of free, operator delete and munmap. Any library may free a block of the application. */
#ifndef SMPI_LEAKS_INTERCEPT_DEALLOCATORS_H
#define SMPI_LEAKS_INTERCEPT_DEALLOCATORS_H

#include "runtime/checks/buffers/buffer_access.h"
#include "runtime/state/heap_block.h"

void deallocators_add_hooks(GArray* hooks);

struct released_block {
  bool is_retained;         /* the block must not be freed now: a pending operation uses it, or MPI owns it */
  size_t size;              /* valid if `is_retained` */
  struct heap_block record; /* `record.start` is 0 if the block was unknown */
};

/* Checks the program's free of the heap block at `deallocation->start`, and removes the block's record. `root` and
 * `frame` are the stack root and the frame of the hook. */
struct released_block deallocators_release_block(struct deallocation* deallocation, stack_id root,
                                                 const uintptr_t* frame);

/* Adds the record of `block` again, after its reallocation has failed. */
void deallocators_restore_block(const struct released_block* block);

#endif
