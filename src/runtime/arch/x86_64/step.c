/* Unwinds with libunwind. */
#include "runtime/arch/step.h"

#define UNW_LOCAL_ONLY
#include <libunwind.h>

bool step_has_tables(uintptr_t pc)
{
  unw_proc_info_t procedure;
  return unw_get_proc_info_by_ip(unw_local_addr_space, pc - 1, &procedure, nullptr) == 0;
}

/* libunwind would probe each page with a system call, which Valgrind reports as an error. Only the stack of a rank that
 * crashed can be unreadable, and that is read under a fault guard. The probe step of unwind_derive_rule reads between a
 * frame's variables. */
[[gnu::no_sanitize_address]] static int read_memory([[maybe_unused]] unw_addr_space_t space, unw_word_t address,
                                                    unw_word_t* value, int is_write, [[maybe_unused]] void* context)
{
  if (is_write || address == 0)
    return -UNW_EINVAL;
  *value = *(const unw_word_t*)address;
  return 0;
}

static struct frame_step run_libunwind_step(const struct registers* registers)
{
  unw_context_t context = {};
  context.uc_mcontext.gregs[REG_RIP] = (greg_t)registers->pc;
  context.uc_mcontext.gregs[REG_RSP] = (greg_t)registers->sp;
  context.uc_mcontext.gregs[REG_RBP] = (greg_t)registers->fp;

  unw_cursor_t cursor;
  unw_save_loc_t save_location;
  struct frame_step step = {};
  if (unw_init_local(&cursor, &context) != 0)
    return step;
  step.has_caller = unw_step(&cursor) > 0;
  unw_get_reg(&cursor, UNW_REG_IP, &step.caller.pc);
  unw_get_reg(&cursor, UNW_REG_SP, &step.caller.sp);
  unw_get_reg(&cursor, DWARF_FP, &step.caller.fp);
  if (unw_get_save_loc(&cursor, DWARF_FP, &save_location) == 0 && save_location.type == UNW_SLT_MEMORY &&
      save_location.u.addr >= registers->sp && save_location.u.addr < step.caller.sp)
    step.fp_location = save_location.u.addr;
  step.is_outermost = !step.has_caller && unw_get_save_loc(&cursor, UNW_REG_IP, &save_location) == 0 &&
                      save_location.type == UNW_SLT_NONE;
  step.pc_location = step.caller.sp - sizeof(uintptr_t);
  return step;
}

struct frame_step step_unwind_frame(const struct registers* registers)
{
  unw_accessors_t* accessors = unw_get_accessors(unw_local_addr_space);
  const unw_accessors_t default_accessors = *accessors;
  accessors->access_mem = read_memory;
  struct frame_step step = run_libunwind_step(registers);
  *accessors = default_accessors;
  return step;
}

void step_invalidate_addresses(void)
{
  unw_flush_cache(unw_local_addr_space, 0, 0);
}
