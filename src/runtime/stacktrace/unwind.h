/* Unwinds one frame. Interpreting the unwind tables is slow, so their result for a return address is reduced to a rule
 * that takes a few instructions to apply. */
#ifndef SMPI_LEAKS_STACKTRACE_UNWIND_H
#define SMPI_LEAKS_STACKTRACE_UNWIND_H

#include "common/processor/processor.h"

enum unwind_method : uint8_t {
  UNWIND_FROM_SP,     /* the frame has a fixed size */
  UNWIND_FROM_FP,     /* fp points to the caller's saved fp */
  UNWIND_REALIGNED,   /* the same, and the caller's sp is saved `fp_offset` bytes below fp */
  UNWIND_WITH_TABLES, /* any other layout */
  UNWIND_STOP
};

struct unwind_rule {
  uint32_t frame_size;             /* 0 unless `method` is UNWIND_FROM_SP */
  saved_register_offset fp_offset; /* how far below the caller's sp its fp is saved; 0 if fp is unchanged */
  saved_register_offset pc_offset; /* the same for the return address */
  enum unwind_method method;
};

/* Returns the rule for the return address `registers->pc`. `registers` must describe a live frame. */
struct unwind_rule unwind_derive_rule(const struct registers* registers);

/* Replaces `*registers` with those of the caller. Returns false if there is no caller. */
bool unwind_step_with_tables(struct registers* registers);

/* Call after a library is unloaded, since another one may be loaded at its address. */
void unwind_invalidate_addresses(void);

/* The next two offsets are constants on a processor whose call instruction pushes the return address. */
static inline uintptr_t unwind_get_return_address_offset(const struct unwind_rule* rule)
{
  return CALL_PUSHES_RETURN_ADDRESS ? sizeof(uintptr_t) : rule->pc_offset;
}

static inline uintptr_t unwind_get_fp_offset(const struct unwind_rule* rule)
{
  return CALL_PUSHES_RETURN_ADDRESS ? 2 * sizeof(uintptr_t) : rule->fp_offset;
}

static inline uintptr_t unwind_read_return_address(const struct unwind_rule* rule, uintptr_t caller_sp)
{
  return processor_decode_return_address(*(const uintptr_t*)(caller_sp - unwind_get_return_address_offset(rule)));
}

/* Whether `caller_sp` is a plausible result of unwinding `callee`. A step that does not move outwards is invalid. */
static inline bool unwind_has_progressed(const struct registers* callee, uintptr_t caller_sp)
{
  return caller_sp > callee->sp || (processor_can_be_frameless(callee) && caller_sp == callee->sp);
}

/* Replaces `*registers` with those of the caller. Returns false at the end of the stack. */
static inline bool unwind_apply_rule(const struct unwind_rule* rule, struct registers* registers)
{
  if (__builtin_expect(rule->frame_size != 0, 1)) {
    uintptr_t sp = registers->sp + rule->frame_size;
    *registers = (struct registers){unwind_read_return_address(rule, sp), sp, registers->fp};
    if (rule->fp_offset != 0)
      registers->fp = *(const uintptr_t*)(registers->sp - rule->fp_offset);
    return true;
  }
  if (rule->method == UNWIND_FROM_FP || rule->method == UNWIND_REALIGNED) {
    uintptr_t sp = rule->method == UNWIND_FROM_FP ? registers->fp + unwind_get_fp_offset(rule)
                                                  : *(const uintptr_t*)(registers->fp - rule->fp_offset);
    *registers = (struct registers){unwind_read_return_address(rule, sp), sp, *(const uintptr_t*)registers->fp};
    return true;
  }
  if (rule->method == UNWIND_STOP)
    return false;
  struct registers copy = *registers; /* so that the address of `*registers` does not escape */
  bool has_caller = unwind_step_with_tables(&copy);
  *registers = copy;
  return has_caller;
}

#endif
