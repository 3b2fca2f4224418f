/* Compiled once for each table of frames.h, which FRAMES names. */
#include "frames.h"

#include <alloca.h>
#include <stdlib.h>

static void run_small_frame(const struct step* step)
{
  CALL_NEXT_STEP(step, 1);
}

static void run_other_small_frame(const struct step* step)
{
  CALL_NEXT_STEP(step, 2);
}

/* The array is never written, so it keeps the return addresses of earlier paths. */
static void run_large_frame(const struct step* step)
{
  char bytes[70000];
  CALL_NEXT_STEP(step, bytes);
}

[[gnu::noinline]] static void recurse_to_depth(const struct step* step, size_t depth)
{
  if (depth == 0)
    CALL_NEXT_STEP(step, 0);
  else
    recurse_to_depth(step, depth - 1);
  __asm__ volatile("");
}

static void run_recursive_frames(const struct step* step)
{
  recurse_to_depth(step, step->size);
}

/* When optimized, the frame pointer register points into the frame, although the frame is addressed from sp. */
static void run_self_pointing_frame(const struct step* step)
{
  char bytes[64];
#if defined __OPTIMIZE__ && defined __x86_64__
  register char* inside __asm__("rbp") = bytes + step->size % sizeof bytes;
#else
  char* inside = step->size == 0 ? bytes : __builtin_frame_address(0);
#endif
  CALL_NEXT_STEP(step, inside);
}

static void run_alloca_frame(const struct step* step)
{
  char* bytes = alloca(8 * step->size + 1);
  CALL_NEXT_STEP(step, bytes);
}

static void run_vla_frame(const struct step* step)
{
  double elements[step->size + 1];
  CALL_NEXT_STEP(step, elements);
}

static void run_aligned_frame(const struct step* step)
{
  _Alignas(256) char bytes[8];
  CALL_NEXT_STEP(step, bytes);
}

/* GCC finds the caller of such a frame through a saved pointer, which only a DWARF expression describes. */
static void run_aligned_vla_frame(const struct step* step)
{
  _Alignas(128) char bytes[8];
  double elements[step->size + 1];
  __asm__ volatile("" : : "r"(elements));
  CALL_NEXT_STEP(step, bytes);
}

static int compare_steps(const void* first, const void* second)
{
  CALL_NEXT_STEP(*(const struct step* const*)first, second);
  return 0;
}

static void run_libc_frames(const struct step* step)
{
  const struct step* pair[] = {step, step};
  qsort(pair, 2, sizeof(const struct step*), compare_steps);
}

/* On aarch64 its return address stays in a register, and when optimized it has no frame at all. */
static void crash_in_leaf(const struct step* step)
{
  *(volatile char*)step->size = 0;
}

frame_function* const FRAMES[FRAME_FUNCTION_COUNT] = {
    [FRAME_SMALL] = run_small_frame,
    [FRAME_OTHER_SMALL] = run_other_small_frame,
    [FRAME_LARGE] = run_large_frame,
    [FRAME_RECURSIVE] = run_recursive_frames,
    [FRAME_SELF_POINTING] = run_self_pointing_frame,
    [FRAME_ALLOCA] = run_alloca_frame,
    [FRAME_VLA] = run_vla_frame,
    [FRAME_ALIGNED] = run_aligned_frame,
    [FRAME_ALIGNED_VLA] = run_aligned_vla_frame,
    [FRAME_LIBC] = run_libc_frames,
    [FRAME_CRASHING_LEAF] = crash_in_leaf,
};
