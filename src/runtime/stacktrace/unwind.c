#include "runtime/stacktrace/unwind.h"

#include "runtime/arch/step.h"

[[gnu::noinline]] bool unwind_step_with_tables(struct registers* registers)
{
  struct frame_step step = step_unwind_frame(registers);
  bool has_caller = step.has_caller && unwind_has_progressed(registers, step.caller.sp);
  *registers = step.caller;
  return has_caller;
}

/* GCC pushes the caller's sp among the saved registers. If another of them equals `caller_sp`, its position is
 * ambiguous, and the result is UNWIND_WITH_TABLES. */
[[gnu::no_sanitize_address]] static struct unwind_rule
derive_realigned_rule(const struct registers* registers, uintptr_t caller_sp, struct unwind_rule rule)
{
  constexpr size_t MAX_SAVED_BYTES = 64;
  int match_count = 0;
  for (size_t offset = sizeof(uintptr_t); offset <= MAX_SAVED_BYTES && offset <= registers->fp - registers->sp;
       offset += sizeof(uintptr_t)) {
    if (*(const uintptr_t*)(registers->fp - offset) == caller_sp) {
      rule = (struct unwind_rule){0, (saved_register_offset)offset, rule.pc_offset, UNWIND_REALIGNED};
      match_count++;
    }
  }
  return match_count == 1 ? rule : (struct unwind_rule){.method = UNWIND_WITH_TABLES};
}

struct unwind_rule unwind_derive_rule(const struct registers* registers)
{
  /* A heuristic step could attribute the call to a wrong line. */
  if (!step_has_tables(registers->pc))
    return (struct unwind_rule){.method = UNWIND_STOP};

  struct frame_step step = step_unwind_frame(registers);
  if (step.is_outermost)
    return (struct unwind_rule){.method = UNWIND_STOP};
  uintptr_t frame_size = step.caller.sp - registers->sp;
  uintptr_t fp_offset = step.fp_location == 0 ? 0 : step.caller.sp - step.fp_location;
  uintptr_t pc_offset = step.caller.sp - step.pc_location;
  struct unwind_rule rule = {(uint32_t)frame_size, (saved_register_offset)fp_offset, (saved_register_offset)pc_offset,
                             UNWIND_FROM_SP};
  if (!step.has_caller || frame_size == 0 || rule.frame_size != frame_size || rule.fp_offset != fp_offset ||
      rule.pc_offset != pc_offset || unwind_read_return_address(&rule, step.caller.sp) != step.caller.pc)
    return (struct unwind_rule){.method = UNWIND_WITH_TABLES};

  /* The frame is addressed from sp, unless fp points into it. In that case a second step, from a lower sp, shows which
   * register the caller's sp depends on. */
  if (registers->fp < registers->sp || registers->fp > step.caller.sp)
    return rule;
  constexpr uintptr_t PROBE_BYTES = 2 * sizeof(uintptr_t);
  struct frame_step probe = step_unwind_frame(
      &(struct registers){.pc = registers->pc, .sp = registers->sp - PROBE_BYTES, .fp = registers->fp});
  if (probe.caller.sp == step.caller.sp - PROBE_BYTES)
    return rule;
  if (probe.caller.sp != step.caller.sp || step.fp_location != registers->fp)
    return (struct unwind_rule){.method = UNWIND_WITH_TABLES};
  if (step.caller.sp == registers->fp + unwind_get_fp_offset(&rule))
    return (struct unwind_rule){0, rule.fp_offset, rule.pc_offset, UNWIND_FROM_FP};
  return derive_realigned_rule(registers, step.caller.sp, rule);
}

void unwind_invalidate_addresses(void)
{
  step_invalidate_addresses();
}
