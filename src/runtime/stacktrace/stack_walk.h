/* Searches the live stack frame by frame, including the frames of SimGrid and of the module, and interns nothing. The
 * unwind rule of each return address is derived on first use and stored in a hash table. The walk runs under a fault
 * guard, and stops at a frame whose rule does not move the stack pointer outwards. */
#ifndef SMPI_LEAKS_STACKTRACE_STACK_WALK_H
#define SMPI_LEAKS_STACKTRACE_STACK_WALK_H

#include "runtime/stacktrace/unwind.h"

struct live_frame {
  struct registers registers;
  uintptr_t end; /* the stack pointer of the caller */
  uintptr_t return_address;
};

/* stacks_init and stacks_destroy call these. */
void stack_walk_init(void);
void stack_walk_destroy(void);

/* Calls `is_match` for each frame from `start` outwards. Returns whether it accepted one before the stack ended. */
bool stack_walk_find_frame(struct registers start, bool (*is_match)(struct registers registers, void* context),
                           void* context);

/* Whether `registers.pc` lies in the module's code. */
bool stack_walk_is_module_frame(struct registers registers);

/* Discards all rules. */
void stack_walk_invalidate_addresses(void);

#endif
