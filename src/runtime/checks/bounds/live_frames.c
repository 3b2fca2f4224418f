#include "runtime/checks/bounds/live_frames.h"

#include "runtime/simgrid/sim_settings.h"
#include "runtime/stacktrace/stack_walk.h"

struct frame_search {
  uintptr_t address;
  struct live_frame frame;
};

static bool is_frame_above_address(struct registers registers, void* context)
{
  struct frame_search* search = context;
  search->frame.end = registers.sp;
  search->frame.return_address = registers.pc;
  if (registers.sp > search->address)
    return true;
  search->frame.registers = registers;
  return false;
}

bool live_frames_find_containing(const struct call_context* context, uintptr_t address, struct live_frame* frame)
{
  struct registers caller = processor_get_caller_registers(context->activation.frame);
  struct frame_search search = {address};
  if (address - caller.sp >= sim_settings.stack_bytes ||
      !stack_walk_find_frame(caller, is_frame_above_address, &search))
    return false;
  *frame = search.frame;
  return true;
}

static bool is_simgrid_frame(struct registers registers, [[maybe_unused]] void* context)
{
  struct image image;
  return image_find_by_address(registers.pc, &image) && objects_get_role(&image) == OBJECT_SIMGRID;
}

/* Whether `caller` is on the same stack as the lower address `frame_end`. Comparing the addresses is not sufficient,
 * because either may be on the stack of a coroutine. */
[[gnu::noinline]] static bool is_above_on_same_stack(struct registers caller, uintptr_t frame_end)
{
  return caller.sp - frame_end < sim_settings.stack_bytes / 2 &&
         stack_walk_find_frame(caller, is_simgrid_frame, nullptr);
}

/* Whether another activation occupies the frame of `snapshot`. The stored return address is certain to be overwritten
 * only if the call instruction pushes it. */
[[gnu::no_sanitize_address]] static bool is_frame_replaced(const struct call_context* context,
                                                           struct frame_snapshot snapshot)
{
  if (CALL_PUSHES_RETURN_ADDRESS)
    return ((const uintptr_t*)snapshot.end)[-1] != snapshot.return_address;
  struct live_frame frame;
  return live_frames_find_containing(context, snapshot.end - 1, &frame) &&
         (frame.end != snapshot.end || frame.return_address != snapshot.return_address);
}

[[gnu::no_sanitize_address]] bool live_frames_has_returned(const struct call_context* context,
                                                           struct frame_snapshot snapshot)
{
  struct registers caller = processor_get_caller_registers(context->activation.frame);
  return (caller.sp >= snapshot.end && is_above_on_same_stack(caller, snapshot.end)) ||
         is_frame_replaced(context, snapshot);
}

[[gnu::noinline]] bool live_frames_has_inlined_function_returned(const struct call_context* context,
                                                                 struct frame_snapshot snapshot,
                                                                 struct variable* variable)
{
  struct live_frame frame;
  return live_frames_find_containing(context, snapshot.end - 1, &frame) && frame.end == snapshot.end &&
         variables_has_function_returned(variable, frame.registers.pc);
}
