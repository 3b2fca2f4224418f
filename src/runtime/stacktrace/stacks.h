/* Captures stacks and interns them as 32-bit ids, which all ranks share. A root is the empty stack of one intercepted
 * function. Each capture takes the `view` of the calling rank and the `root` of the called function. stack_tree.h
 * describes the algorithm. */
#ifndef SMPI_LEAKS_STACKTRACE_STACKS_H
#define SMPI_LEAKS_STACKTRACE_STACKS_H

#include "runtime/stacktrace/stack_types.h"

/* A stack is truncated after `max_depth` application frames, provided that one of them is user code. This also
 * initializes stack_walk.h. */
void stacks_init(int max_depth, struct frame_classifier classifier);

/* Invalidates every stack_id and every address_space_view. */
void stacks_destroy(void);

int stacks_get_max_depth(void);

/* `call_name` is the function's name in reports, and `call_symbol` its name in the program's code. */
stack_id stacks_add_root(const char* call_name, const char* call_symbol);

/* Adds a root whose stacks end after `frame_count` frames, not counting templates of the C++ library. */
stack_id stacks_add_shallow_root(const char* call_name, const char* call_symbol, int frame_count);

/* Adds a root whose stacks may start inside SimGrid. After a signal there, capture them under a fault guard. */
stack_id stacks_add_simgrid_root(const char* call_name);

/* Interns the one-frame stack of a call that has already returned. `root` must not be used for deeper stacks. */
stack_id stacks_intern_call_site(struct address_space_view* view, stack_id root, uintptr_t return_address);

stack_id stacks_capture(struct address_space_view* view, stack_id root, const struct activation* activation);

/* Captures only the innermost frame, which is faster. */
stack_id stacks_capture_caller(struct address_space_view* view, stack_id root, const struct activation* activation);

/* Captures from the frame of `registers`. At a frame of SimGrid, it continues with the caller of `outer`, if any. */
stack_id stacks_capture_from_registers(struct address_space_view* view, stack_id root, struct registers registers,
                                       const struct activation* outer);

/* The outer frames of a stack, which are not interned. */
struct stack_tail;

/* For stacks that are rarely reported and unbounded in number, such as those of the heap blocks of a recursion. Once
 * the tree is large, this returns the prefix that is already interned, and stores the remaining frames in `*tail`, or
 * nullptr if there are none. The caller frees `*tail` with free. */
stack_id stacks_capture_bounded(struct address_space_view* view, stack_id root, const struct activation* activation,
                                struct stack_tail** tail);

/* Interns `prefix` followed by `tail`, which may be nullptr. */
stack_id stacks_intern_tail(stack_id prefix, const struct stack_tail* tail);

const char* stacks_get_call_name(stack_id stack);
const char* stacks_get_call_symbol(stack_id stack);

/* Whether the innermost frame belongs to the application. */
bool stacks_is_called_from_application(stack_id stack);

bool stacks_has_application_frame(stack_id stack);

/* Whether both stacks have an application frame, and the innermost ones have the same return address. */
bool stacks_has_same_innermost_frame(stack_id first, stack_id second);

/* Return a struct return_site for each frame of the application, or of the system libraries, innermost first. The
 * caller frees the array. */
GArray* stacks_get_application_sites(stack_id stack);
GArray* stacks_get_system_sites(stack_id stack);

/* Call after a library is unloaded, since another one may be loaded at its address. */
void stacks_invalidate_addresses(void);

#endif
