/* Finds the frame of a rank's stack that contains an address, and detects that a frame's function has returned. */
#ifndef SMPI_LEAKS_BOUNDS_LIVE_FRAMES_H
#define SMPI_LEAKS_BOUNDS_LIVE_FRAMES_H

#include "runtime/state/call_context.h"
#include "runtime/symbols/variables.h"

/* Identifies one activation of a function. */
struct frame_snapshot {
  uintptr_t end; /* its caller's stack pointer; 0 if there is no frame */
  uintptr_t return_address;
  uintptr_t pc; /* the function's program counter when the snapshot was created */
};

/* Sets `*frame` to the frame that contains `address`, among the callers of `context`. Returns false if there is none.
 */
bool live_frames_find_containing(const struct call_context* context, uintptr_t address, struct live_frame* frame);

static inline struct frame_snapshot live_frames_create_snapshot(const struct live_frame* frame)
{
  return (struct frame_snapshot){frame->end, frame->return_address, frame->registers.pc};
}

/* Whether the activation of `snapshot` has returned before the call of `context`. */
bool live_frames_has_returned(const struct call_context* context, struct frame_snapshot snapshot);

/* Whether the function that declares `variable`, and is inlined into the function of `snapshot`, has returned. */
bool live_frames_has_inlined_function_returned(const struct call_context* context, struct frame_snapshot snapshot,
                                               struct variable* variable);

#endif
