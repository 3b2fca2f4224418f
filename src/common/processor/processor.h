/* The processor-dependent interface. Each processor has a header here for the inline part, and a processor.c in
 * runtime/arch for the rest. */
#ifndef SMPI_LEAKS_PROCESSOR_PROCESSOR_H
#define SMPI_LEAKS_PROCESSOR_PROCESSOR_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

/* A `frame` is a value of THIS_FRAME. It is not a plain address, so only these functions may interpret it.
 *
 * The processor's header defines:
 *   ARGUMENT_REGISTER_COUNT                 the number of integer arguments that are passed in registers
 *   REGISTER_PARAMETERS(type)               that many parameters, which REGISTER_ARGUMENTS lists
 *   RELOCATION_CALL, _DATA, _POINTER        the ELF relocations of a PLT slot, a GOT slot and a pointer in data
 *   DWARF_SP, DWARF_FP                      the numbers of those registers in DWARF and libunwind
 *   CALLEE_SAVED_REGISTERS                  a mask of the DWARF numbers of the registers that a call preserves
 *   CALL_PUSHES_RETURN_ADDRESS              whether it is always stored just below the caller's stack pointer
 *   saved_register_offset                   a type for the offset of a saved register below that stack pointer
 *   struct registers                        the input of an unwind step: `pc` (a return address), `sp` and `fp`
 *   struct call_registers                   the `integer_arguments` that a call passes in registers, and its `result`
 *   THIS_FRAME                              the frame of the enclosing function
 *   processor_get_frame_pointer(frame)      the `fp` of that function
 *   processor_get_caller_registers(frame)   the registers of its caller
 *   processor_get_stack_arguments(frame)    its arguments that are passed on the stack
 *   processor_decode_return_address(saved)  the return address in the machine word that a function has saved
 *   processor_can_be_frameless(registers)   whether the caller's stack pointer may equal `registers->sp` */
#if defined __x86_64__
#include "common/processor/x86_64.h"
#elif defined __aarch64__
#include "common/processor/aarch64.h"
#else
#error "smpi-leaks supports the stack layout and calling convention of x86-64 and aarch64 only"
#endif

/* Returns the registers of the code that a signal interrupted. `pc` is incremented, since it is treated as a return
 * address. */
struct registers processor_get_signal_registers(const ucontext_t* context);

/* `read` returns `length` bytes of the code of `object` at the relative `address`, or nullptr if they do not exist. */
struct code_reader {
  const unsigned char* (*read)(const void* object, uint64_t address, size_t length);
  const void* object;
};

/* The address that a call instruction targets, and the GOT slot through which it, or the PLT entry at that address,
 * jumps. Either is 0 if there is none. */
struct call_target {
  uint64_t address;
  uint64_t got_slot;
};

/* Decodes the call instruction before `return_address`. */
struct call_target processor_decode_call_target(struct code_reader code, uint64_t return_address);

/* Initializes `list` with the arguments after the first `named_count`, for a call that is made by the caller of
 * `frame`. */
void processor_init_va_list(va_list* list, const struct call_registers* registers, const uintptr_t* frame,
                            int named_count);

/* Computes XXH3 with the widest available vectors. Call processor_end_hashing after the last hash of a series. */
uint64_t processor_hash_bytes(const void* bytes, size_t length);
void processor_end_hashing(void);

#endif
