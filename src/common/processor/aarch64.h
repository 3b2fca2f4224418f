/* See processor.h, which includes this file. */
#ifndef SMPI_LEAKS_PROCESSOR_AARCH64_H
#define SMPI_LEAKS_PROCESSOR_AARCH64_H

#include <elf.h>
#include <linux/audit.h>

static constexpr unsigned NATIVE_ARCHITECTURE = AUDIT_ARCH_AARCH64; /* as seccomp names it */

enum {
  ARGUMENT_REGISTER_COUNT = 8,
  RELOCATION_CALL = R_AARCH64_JUMP_SLOT,
  RELOCATION_DATA = R_AARCH64_GLOB_DAT,
  RELOCATION_POINTER = R_AARCH64_ABS64,
  DWARF_FP = 29,
  DWARF_LR = 30,
  DWARF_SP = 31,
  CALLEE_SAVED_REGISTERS = 0x3ff80000,
  CALL_PUSHES_RETURN_ADDRESS = false
};

#define REGISTER_PARAMETERS(type) type a, type b, type c, type d, type e, type f, type g, type h
#define REGISTER_ARGUMENTS a, b, c, d, e, f, g, h

/* Registers are saved below a function's variables. */
typedef uint32_t saved_register_offset;

struct registers {
  uintptr_t pc;
  uintptr_t sp;
  uintptr_t fp;
  uintptr_t lr; /* 0 except in a function that a signal interrupted, which may not have saved its return address */
};

struct call_registers {
  uintptr_t integer_arguments[ARGUMENT_REGISTER_COUNT];
  char vectors[8][16];
  uintptr_t result;
};

/* The frame pointer points to the saved frame pointer and return address, but the function's variables lie between
 * those and the caller's stack. A `frame` therefore encodes their size, in units of FRAME_UNIT bytes, in bits that no
 * stack address uses. This supports up to 64 KiB of variables. */
enum { FRAME_ADDRESS_BITS = 52, FRAME_UNIT = 16 };

#define THIS_FRAME processor_encode_frame((uintptr_t)__builtin_frame_address(0), (uintptr_t)__builtin_dwarf_cfa())

static inline const uintptr_t* processor_encode_frame(uintptr_t fp, uintptr_t caller_sp)
{
  return (const uintptr_t*)(fp | ((caller_sp - fp) / FRAME_UNIT - 1) << FRAME_ADDRESS_BITS);
}

static inline uintptr_t processor_get_frame_pointer(const uintptr_t* frame)
{
  return (uintptr_t)frame & (((uintptr_t)1 << FRAME_ADDRESS_BITS) - 1);
}

static inline const uintptr_t* processor_get_stack_arguments(const uintptr_t* frame)
{
  return (const uintptr_t*)(processor_get_frame_pointer(frame) +
                            (((uintptr_t)frame >> FRAME_ADDRESS_BITS) + 1) * FRAME_UNIT);
}

/* Removes the signature of pointer authentication. The hint is xpaclri, which older processors ignore. */
static inline uintptr_t processor_decode_return_address(uintptr_t saved)
{
  register uintptr_t address __asm__("x30") = saved;
  __asm__("hint 7" : "+r"(address));
  return address;
}

static inline struct registers processor_get_caller_registers(const uintptr_t* frame)
{
  const uintptr_t* record = (const uintptr_t*)processor_get_frame_pointer(frame);
  return (struct registers){.pc = processor_decode_return_address(record[1]),
                            .sp = (uintptr_t)processor_get_stack_arguments(frame),
                            .fp = record[0]};
}

static inline bool processor_can_be_frameless(const struct registers* registers)
{
  return registers->lr != 0;
}

#endif
