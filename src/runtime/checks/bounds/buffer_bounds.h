/* Checks that the bytes of a buffer are within the heap block or variable in which they begin. */
#ifndef SMPI_LEAKS_BOUNDS_BUFFER_BOUNDS_H
#define SMPI_LEAKS_BOUNDS_BUFFER_BOUNDS_H

#include "runtime/checks/bounds/live_frames.h"
#include "runtime/state/bytes/interval_tree.h"

/* How the arguments of the call specify a buffer. */
struct buffer_origin {
  uintptr_t address;
  bool has_addresses; /* the datatype or the call has byte displacements, so the parts may be in separate objects */
  bool is_one_element;
};

/* The location of a buffer on the stack. `snapshot.end` is 0 for any other buffer. */
struct stack_location {
  struct frame_snapshot snapshot;
  struct variable* inlined_variable; /* the buffer's variable if it belongs to an inlined function, or else nullptr */
};

/* Returns true, with the details in `item`, if `buffer` overruns its object. The footprint of `buffer` must have been
 * computed. Sets `*location` in either case, unless `location` is nullptr. */
bool buffer_bounds_find_overrun(const struct call_context* context, const struct interval* buffer,
                                struct buffer_origin origin, struct stack_location* location, struct item* item);

/* Whether `address` is in a variable of the same inlined function as `location->inlined_variable`. */
bool buffer_bounds_is_in_same_inlined_function(const struct call_context* context,
                                               const struct stack_location* location, const void* address);

#endif
