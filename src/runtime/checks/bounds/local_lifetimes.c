#include "runtime/checks/bounds/local_lifetimes.h"

#include "runtime/symbols/control_flow.h"
#include "runtime/symbols/declarations.h"

[[gnu::noinline]] bool local_lifetimes_has_ended(const struct call_context* context,
                                                 const struct stack_location* location, uintptr_t address,
                                                 bool has_unmerged_calls)
{
  struct live_frame frame;
  if (!live_frames_find_containing(context, address, &frame) || frame.end != location->snapshot.end)
    return false;
  uintptr_t later_pc = frame.registers.pc;
  if (!control_flow_can_reach(location->snapshot.pc, later_pc))
    return true;
  /* The fast path for a wait that follows its post. The next instance of an inlined function may be at any address,
   * and so may the next iteration of an optimized loop, which only `has_unmerged_calls` allows to check. */
  if (!has_unmerged_calls && later_pc >= location->snapshot.pc && location->inlined_variable == nullptr)
    return false;
  frame.registers.pc = location->snapshot.pc;
  struct variable_storage local;
  return variables_find_in_scope(&frame, address, &local) &&
         declarations_is_outside_lifetime(local.variable, location->snapshot.pc, later_pc, has_unmerged_calls);
}
