#include "runtime/arch/instructions.h"

#include <string.h>

/* The instructions with `bits` under `mask` have a signed displacement of `width` bits at `shift`. */
static const struct jump_encoding {
  uint32_t mask;
  uint32_t bits;
  int shift;
  int width;
  bool is_conditional;
} encodings[] = {
    {0xfc000000, 0x14000000, 0, 26, false}, /* b */
    {0xff000000, 0x54000000, 5, 19, true},  /* b.cond */
    {0x7e000000, 0x34000000, 5, 19, true},  /* cbz, cbnz */
    {0x7e000000, 0x36000000, 5, 14, true},  /* tbz, tbnz */
};

struct instruction_flow instructions_decode_flow(const uint8_t* code)
{
  uint32_t instruction = 0;
  memcpy(&instruction, code, sizeof instruction);
  if ((instruction & 0xfefff000) == 0xd61f0000) /* br, with or without pointer authentication */
    return (struct instruction_flow){};
  for (size_t i = 0; i < sizeof encodings / sizeof *encodings; i++) {
    struct jump_encoding encoding = encodings[i];
    int32_t displacement = (int32_t)(instruction << (32 - encoding.shift - encoding.width)) >> (32 - encoding.width);
    if ((instruction & encoding.mask) == encoding.bits)
      return (struct instruction_flow){sizeof instruction, encoding.is_conditional,
                                       (uintptr_t)code + (uintptr_t)displacement * sizeof instruction};
  }
  bool is_return = (instruction & 0xfffff000) == 0xd65f0000;
  return (struct instruction_flow){sizeof instruction, !is_return};
}
