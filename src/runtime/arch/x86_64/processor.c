#include "common/processor/processor.h"

#include "common/processor/valgrind.h"

#include <string.h>
#include <xxh_x86dispatch.h>

struct registers processor_get_signal_registers(const ucontext_t* context)
{
  const greg_t* registers = context->uc_mcontext.gregs;
  return (struct registers){(uintptr_t)registers[REG_RIP] + 1, (uintptr_t)registers[REG_RSP],
                            (uintptr_t)registers[REG_RBP]};
}

/* Returns the target of the instruction that ends at `end` with a 32-bit displacement, or 0 unless it has `opcode`. */
static uint64_t decode_relative_target(struct code_reader code, uint64_t end, const char* opcode)
{
  int32_t displacement = 0;
  size_t length = strlen(opcode) + sizeof displacement;
  const unsigned char* bytes = code.read(code.object, end - length, length);
  if (bytes == nullptr || memcmp(bytes, opcode, strlen(opcode)) != 0)
    return 0;
  memcpy(&displacement, bytes + strlen(opcode), sizeof displacement);
  return end + (uint64_t)(int64_t)displacement;
}

struct call_target processor_decode_call_target(struct code_reader code, uint64_t return_address)
{
  static const char call_direct[] = "\xe8";
  static const char call_through_got[] = "\xff\x15";
  /* The jump of a PLT entry: plain, after endbr64, and with a bnd prefix too. */
  static const char* const plt_jumps[] = {"\xff\x25", "\xf3\x0f\x1e\xfa\xff\x25", "\xf3\x0f\x1e\xfa\xf2\xff\x25",
                                          nullptr};
  struct call_target target = {.got_slot = decode_relative_target(code, return_address, call_through_got)};
  if (target.got_slot == 0)
    target.address = decode_relative_target(code, return_address, call_direct);
  for (const char* const* jump = plt_jumps; *jump != nullptr && target.got_slot == 0 && target.address != 0; jump++)
    target.got_slot = decode_relative_target(code, target.address + strlen(*jump) + sizeof(int32_t), *jump);
  return target;
}

void processor_init_va_list(va_list* list, const struct call_registers* registers, const uintptr_t* frame,
                            int named_count)
{
  (*list)->gp_offset = (unsigned)named_count * sizeof(uintptr_t);
  (*list)->fp_offset = offsetof(struct call_registers, vectors);
  (*list)->overflow_arg_area = (void*)processor_get_stack_arguments(frame);
  (*list)->reg_save_area = (void*)registers;
}

uint64_t processor_hash_bytes(const void* bytes, size_t length)
{
  return XXH3_64bits_dispatch(bytes, length);
}

/* xxHash 0.8.1 leaves the upper halves of the vector registers in use, which slows all later SSE code by a large
 * factor. */
void processor_end_hashing(void)
{
  if (__builtin_cpu_supports("avx"))
    __asm__ volatile("vzeroupper" ::: "memory");
}

void processor_send_valgrind_request(const uintptr_t words[6])
{
  uintptr_t result = 0;
  __asm__ volatile("rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi; rolq $51, %%rdi; xchgq %%rbx, %%rbx"
                   : "+d"(result)
                   : "a"(words)
                   : "cc", "memory");
}
