#include "common/processor/processor.h"

#include "common/processor/valgrind.h"

#include <string.h>
#include <xxhash.h>

enum { INSTRUCTION_BYTES = 4, REGISTER_MASK = 31, MAX_CALL_SEQUENCE_LENGTH = 64 };

struct registers processor_get_signal_registers(const ucontext_t* context)
{
  const mcontext_t* registers = &context->uc_mcontext;
  return (struct registers){registers->pc + 1, registers->sp, registers->regs[DWARF_FP], registers->regs[DWARF_LR]};
}

/* Returns 0, which is not a valid instruction, if `address` is outside the code. */
static uint32_t read_instruction(struct code_reader code, uint64_t address)
{
  uint32_t instruction = 0;
  const unsigned char* bytes = code.read(code.object, address, sizeof instruction);
  if (bytes != nullptr)
    memcpy(&instruction, bytes, sizeof instruction);
  return instruction;
}

static uint64_t extend_sign(uint64_t field, int bits)
{
  uint64_t sign = (uint64_t)1 << (bits - 1);
  return ((field & (2 * sign - 1)) ^ sign) - sign;
}

static bool is_bl(uint32_t instruction)
{
  return (instruction & 0xfc000000) == 0x94000000;
}

static bool is_blr(uint32_t instruction)
{
  return (instruction & 0xfffffc1f) == 0xd63f0000;
}

static bool is_adrp(uint32_t instruction)
{
  return (instruction & 0x9f000000) == 0x90000000;
}

/* ldr xN, [xM, #offset] */
static bool is_ldr(uint32_t instruction)
{
  return (instruction & 0xffc00000) == 0xf9400000;
}

/* b, br or ret. The next instruction is reachable only by a jump. */
static bool is_unconditional_branch(uint32_t instruction)
{
  return (instruction & 0xfc000000) == 0x14000000 || (instruction & 0xffbffc1f) == 0xd61f0000;
}

/* Nearly all instructions encode their destination in bits 0 to 4. ldp has a second one in bits 10 to 14. */
static bool can_write_register(uint32_t instruction, uint32_t register_number)
{
  bool is_ldp = (instruction & 0x3e400000) == 0x28400000;
  bool is_call = is_bl(instruction) || is_blr(instruction);
  enum { FIRST_CALLEE_SAVED = 19 };
  if (is_call)
    return register_number < FIRST_CALLEE_SAVED;
  return (instruction & REGISTER_MASK) == register_number ||
         (is_ldp && (instruction >> 10 & REGISTER_MASK) == register_number);
}

/* Moves `*address` back to the instruction that last wrote `register_number`, and returns it, or 0 if it is uncertain.
 */
static uint32_t find_last_write(struct code_reader code, uint64_t* address, uint32_t register_number)
{
  for (int i = 0; i < MAX_CALL_SEQUENCE_LENGTH; i++) {
    *address -= INSTRUCTION_BYTES;
    uint32_t instruction = read_instruction(code, *address);
    if (instruction == 0 || is_unconditional_branch(instruction))
      return 0;
    if (can_write_register(instruction, register_number))
      return instruction;
  }
  return 0;
}

static uint32_t get_base_register(uint32_t instruction)
{
  return instruction >> 5 & REGISTER_MASK;
}

/* Returns the GOT slot that an adrp and an ldr before `address` have loaded into `register_number`, or 0. */
static uint64_t find_loaded_got_slot(struct code_reader code, uint64_t address, uint32_t register_number)
{
  enum { PAGE_BITS = 12, PAGE_MASK = (1 << PAGE_BITS) - 1 };
  uint32_t load = find_last_write(code, &address, register_number);
  uint32_t page = is_ldr(load) ? find_last_write(code, &address, get_base_register(load)) : 0;
  if (!is_adrp(page))
    return 0;
  uint64_t pages = extend_sign((page >> 5 & 0x7ffff) << 2 | (page >> 29 & 3), 21);
  return (address & ~(uint64_t)PAGE_MASK) + (pages << PAGE_BITS) + (load >> 10 & PAGE_MASK) * sizeof(uint64_t);
}

/* A PLT entry begins by loading x17, optionally after a landing pad. */
static uint64_t find_plt_got_slot(struct code_reader code, uint64_t entry)
{
  const uint32_t bti_c = 0xd503245f;
  if (read_instruction(code, entry) == bti_c)
    entry += INSTRUCTION_BYTES;
  if (!is_adrp(read_instruction(code, entry)) || !is_ldr(read_instruction(code, entry + INSTRUCTION_BYTES)))
    return 0;
  return find_loaded_got_slot(code, entry + INSTRUCTION_BYTES + INSTRUCTION_BYTES, 17);
}

struct call_target processor_decode_call_target(struct code_reader code, uint64_t return_address)
{
  uint64_t address = return_address - INSTRUCTION_BYTES;
  uint32_t call = read_instruction(code, address);
  if (is_blr(call))
    return (struct call_target){.got_slot = find_loaded_got_slot(code, address, get_base_register(call))};
  if (!is_bl(call))
    return (struct call_target){};
  uint64_t target = address + extend_sign(call, 26) * INSTRUCTION_BYTES;
  return (struct call_target){target, find_plt_got_slot(code, target)};
}

void processor_init_va_list(va_list* list, const struct call_registers* registers, const uintptr_t* frame,
                            int named_count)
{
  /* The procedure call standard's va_list. Its offsets count up to 0, from the ends of the saved registers. */
  struct {
    const void* stack;
    const void* integers_end;
    const void* vectors_end;
    int integer_offset;
    int vector_offset;
  } fields = {processor_get_stack_arguments(frame), registers->vectors, &registers->result,
              (named_count - ARGUMENT_REGISTER_COUNT) * (int)sizeof(uintptr_t), -(int)sizeof registers->vectors};
  static_assert(sizeof fields == sizeof *list, "va_list has another layout");
  memcpy(list, &fields, sizeof fields);
}

uint64_t processor_hash_bytes(const void* bytes, size_t length)
{
  return XXH3_64bits(bytes, length);
}

void processor_end_hashing(void) {}

void processor_send_valgrind_request(const uintptr_t words[6])
{
  __asm__ volatile("mov x4, %0; ror x12, x12, #3; ror x12, x12, #13; ror x12, x12, #51; ror x12, x12, #61;"
                   "orr x10, x10, x10"
                   :
                   : "r"(words)
                   : "x3", "x4", "memory");
}
