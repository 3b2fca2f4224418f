/* See processor.h, which includes this file. */
#ifndef SMPI_LEAKS_PROCESSOR_X86_64_H
#define SMPI_LEAKS_PROCESSOR_X86_64_H

#include <elf.h>
#include <linux/audit.h>

static constexpr unsigned NATIVE_ARCHITECTURE = AUDIT_ARCH_X86_64; /* as seccomp names it */

enum {
  ARGUMENT_REGISTER_COUNT = 6,
  RELOCATION_CALL = R_X86_64_JUMP_SLOT,
  RELOCATION_DATA = R_X86_64_GLOB_DAT,
  RELOCATION_POINTER = R_X86_64_64,
  DWARF_FP = 6,
  DWARF_SP = 7,
  CALLEE_SAVED_REGISTERS = 0xf048,
  CALL_PUSHES_RETURN_ADDRESS = true
};

#define REGISTER_PARAMETERS(type) type a, type b, type c, type d, type e, type f
#define REGISTER_ARGUMENTS a, b, c, d, e, f

/* Registers are saved above a function's variables. */
typedef uint8_t saved_register_offset;

struct registers {
  uintptr_t pc;
  uintptr_t sp;
  uintptr_t fp;
};

/* It starts with the layout of the register save area of a variadic function. */
struct call_registers {
  uintptr_t integer_arguments[ARGUMENT_REGISTER_COUNT];
  char vectors[8][16];
  uintptr_t result;
};

#define THIS_FRAME ((const uintptr_t*)__builtin_frame_address(0))

static inline uintptr_t processor_get_frame_pointer(const uintptr_t* frame)
{
  return (uintptr_t)frame;
}

static inline struct registers processor_get_caller_registers(const uintptr_t* frame)
{
  return (struct registers){.pc = frame[1], .sp = (uintptr_t)(frame + 2), .fp = frame[0]};
}

static inline const uintptr_t* processor_get_stack_arguments(const uintptr_t* frame)
{
  return frame + 2;
}

static inline uintptr_t processor_decode_return_address(uintptr_t saved)
{
  return saved;
}

static inline bool processor_can_be_frameless([[maybe_unused]] const struct registers* registers)
{
  return false;
}

#endif
