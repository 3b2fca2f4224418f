/* Functions with each kind of stack frame. A path is an array of steps, and each step calls the next. */
#ifndef SMPI_LEAKS_FRAMES_H
#define SMPI_LEAKS_FRAMES_H

#include <stddef.h>

struct step;
typedef void frame_function(const struct step* step);

struct step {
  frame_function* run;
  size_t size; /* the bytes of a variable frame, or the depth of a recursion */
};

/* The compiler must assume that `live_value` is used around the call, which is therefore not a tail call. */
#define CALL_NEXT_STEP(step, live_value)                                                                               \
  do {                                                                                                                 \
    __asm__ volatile("" : : "r"(live_value) : "memory");                                                               \
    (step)[1].run((step) + 1);                                                                                         \
    __asm__ volatile("" : : "r"(live_value) : "memory");                                                               \
  } while (0)

enum frame_kind {
  FRAME_SMALL,
  FRAME_OTHER_SMALL, /* another function with the same frame size */
  FRAME_LARGE,
  FRAME_RECURSIVE,
  FRAME_SELF_POINTING,
  FRAME_ALLOCA,
  FRAME_VLA,
  FRAME_ALIGNED,
  FRAME_ALIGNED_VLA,
  FRAME_LIBC,
  FRAME_KIND_COUNT,
  FRAME_CRASHING_LEAF = FRAME_KIND_COUNT, /* it ends a path */
  FRAME_FUNCTION_COUNT
};

extern frame_function* const unoptimized_frames[FRAME_FUNCTION_COUNT];
extern frame_function* const optimized_frames[FRAME_FUNCTION_COUNT];

#endif
