/* Unwinds with the unwind tables only. libunwind is not usable here: before 1.7 it rejects the tables of every function
 * that signs its return address, and falls back to a heuristic. */
#include "runtime/arch/step.h"
#include "runtime/arch/aarch64/unwind_tables.h"

#include <signal.h>

/* The kernel's signal trampoline has no tables. It is: mov x8, #__NR_rt_sigreturn; svc #0. */
static bool is_return_from_signal(uintptr_t pc)
{
  const uint32_t* code = (const uint32_t*)pc;
  return pc != 0 && pc % sizeof *code == 0 && code[0] == 0xd2801168 && code[1] == 0xd4000001;
}

bool step_has_tables(uintptr_t pc)
{
  struct frame_layout layout;
  return unwind_tables_find_layout(pc - 1, &layout) || is_return_from_signal(pc);
}

/* The probe step of unwind_derive_rule reads between a frame's variables. */
[[gnu::no_sanitize_address]] static uintptr_t read_machine_word(uintptr_t address)
{
  return *(const uintptr_t*)address;
}

struct frame_step step_unwind_frame(const struct registers* registers)
{
  struct frame_layout layout;
  if (!unwind_tables_find_layout(registers->pc - 1, &layout)) {
    if (!is_return_from_signal(registers->pc))
      return (struct frame_step){};
    return (struct frame_step){processor_get_signal_registers((const ucontext_t*)(registers->sp + sizeof(siginfo_t))),
                               .has_caller = true};
  }
  if ((layout.base != DWARF_SP && layout.base != DWARF_FP) || layout.fp.kind == SAVED_UNKNOWN ||
      layout.lr.kind == SAVED_UNKNOWN)
    return (struct frame_step){.is_outermost = true};

  struct frame_step step = {{.sp = (layout.base == DWARF_SP ? registers->sp : registers->fp) + (uintptr_t)layout.size}};
  if (layout.fp.kind == SAVED_IN_FRAME)
    step.fp_location = step.caller.sp + (uintptr_t)layout.fp.offset;
  if (layout.lr.kind == SAVED_IN_FRAME)
    step.pc_location = step.caller.sp + (uintptr_t)layout.lr.offset;
  step.caller.fp = step.fp_location != 0 ? read_machine_word(step.fp_location) : registers->fp;
  step.caller.pc =
      processor_decode_return_address(step.pc_location != 0 ? read_machine_word(step.pc_location) : registers->lr);
  step.has_caller = step.caller.pc != 0;
  return step;
}

void step_invalidate_addresses(void) {}
