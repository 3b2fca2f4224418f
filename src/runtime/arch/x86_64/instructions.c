#include "runtime/arch/instructions.h"

#include <string.h>

/* The operand bytes that follow each one-byte opcode:
 *   .  nothing    m  ModRM    x  unsupported                  g  ModRM, and an immediate if it selects `test`
 *   b  1 byte     w  2 bytes  d  4 bytes                      B, Z  ModRM, then as b or z
 *   z  2 or 4 bytes, by operand size                          v  2, 4 or 8 bytes, by operand size */
static const char one_byte_operands[] = "mmmmbzxxmmmmbzxx"
                                        "mmmmbzxxmmmmbzxx"
                                        "mmmmbzxxmmmmbzxx"
                                        "mmmmbzxxmmmmbzxx"
                                        "xxxxxxxxxxxxxxxx"
                                        "................"
                                        "xxxmxxxxzZbB...."
                                        "bbbbbbbbbbbbbbbb"
                                        "BZxBmmmmmmmmmmmx"
                                        "..........x....."
                                        "xxxx....bz......"
                                        "bbbbbbbbvvvvvvvv"
                                        "BBw.xxBZx.xx.bxx"
                                        "mmmmxxx.mmmmmmmm"
                                        "bbbbbbbbddxb...."
                                        "x.xx..gg......mm";

enum opcode_map : uint8_t { MAP_ONE_BYTE, MAP_0F, MAP_0F38, MAP_0F3A };

struct opcode {
  enum opcode_map map;
  uint8_t value;
  int operand_bytes;
  const uint8_t* end;
};

static bool is_in_byte_set(uint8_t byte, const char* bytes)
{
  return byte != 0 && strchr(bytes, byte) != nullptr;
}

static struct opcode read_opcode(const uint8_t* code)
{
  int operand_bytes = 4;
  for (; is_in_byte_set(*code, "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3"); code++)
    operand_bytes = *code == 0x66 ? 2 : operand_bytes;
  if ((*code & 0xf0) == 0x40) /* REX */
    operand_bytes = (*code++ & 0x08) != 0 ? 8 : operand_bytes;
  switch (*code) {
    case 0x0f:
      if (code[1] == 0x38 || code[1] == 0x3a)
        return (struct opcode){code[1] == 0x38 ? MAP_0F38 : MAP_0F3A, code[2], operand_bytes, code + 3};
      return (struct opcode){MAP_0F, code[1], operand_bytes, code + 2};
    case 0xc5: /* two-byte VEX */
      return (struct opcode){MAP_0F, code[2], operand_bytes, code + 3};
    case 0xc4: /* three-byte VEX */
      return (struct opcode){code[1] & 0x1f, code[3], operand_bytes, code + 4};
    case 0x62: /* EVEX */
      return (struct opcode){code[1] & 0x07, code[4], operand_bytes, code + 5};
    default:
      return (struct opcode){MAP_ONE_BYTE, *code, operand_bytes, code + 1};
  }
}

/* Returns one of the letters of one_byte_operands. */
static char get_operands(struct opcode opcode)
{
  switch (opcode.map) {
    case MAP_ONE_BYTE:
      return one_byte_operands[opcode.value];
    case MAP_0F:
      if ((opcode.value & 0xf0) == 0x80)
        return 'd';
      if ((opcode.value & 0xf8) == 0x30 || (opcode.value & 0xf8) == 0xc8 ||
          is_in_byte_set(opcode.value, "\x05\x06\x07\x08\x09\x0b\x0e\x77\xa0\xa1\xa2\xa8\xa9\xaa"))
        return '.';
      return is_in_byte_set(opcode.value, "\x0f\x70\x71\x72\x73\xa4\xac\xba\xc2\xc4\xc5\xc6") ? 'B' : 'm';
    case MAP_0F38:
      return 'm';
    case MAP_0F3A:
      return 'B';
    default:
      return 'x';
  }
}

/* The length includes the SIB byte and the displacement. */
static int get_modrm_length(const uint8_t* modrm)
{
  int mode = *modrm >> 6;
  if (mode == 3)
    return 1;
  int sib_length = (*modrm & 7) == 4;
  if (mode == 0)
    return 1 + sib_length + ((modrm[sib_length] & 7) == 5 ? 4 : 0);
  return 1 + sib_length + (mode == 1 ? 1 : 4);
}

static int get_modrm_register(const uint8_t* modrm)
{
  return *modrm >> 3 & 7;
}

static int get_immediate_length(struct opcode opcode, char operands)
{
  if (operands == 'g' && get_modrm_register(opcode.end) < 2)
    operands = opcode.value == 0xf6 ? 'b' : 'z';
  switch (operands) {
    case 'b':
    case 'B':
      return 1;
    case 'w':
      return 2;
    case 'd':
      return 4;
    case 'z':
    case 'Z':
      return opcode.operand_bytes == 2 ? 2 : 4;
    case 'v':
      return opcode.operand_bytes;
    default:
      return 0;
  }
}

struct instruction_flow instructions_decode_flow(const uint8_t* code)
{
  struct opcode opcode = read_opcode(code);
  char operands = get_operands(opcode);
  uint8_t one_byte = opcode.map == MAP_ONE_BYTE ? opcode.value : 0;
  bool is_indirect_jump = one_byte == 0xff && get_modrm_register(opcode.end) / 2 == 2;
  if (operands == 'x' || is_indirect_jump)
    return (struct instruction_flow){};
  const uint8_t* immediate = opcode.end + (is_in_byte_set(operands, "mgBZ") ? get_modrm_length(opcode.end) : 0);
  const uint8_t* end = immediate + get_immediate_length(opcode, operands);
  struct instruction_flow flow = {(size_t)(end - code), !is_in_byte_set(one_byte, "\xc2\xc3\xe9\xeb")}; /* ret, jmp */
  if ((one_byte & 0xf0) == 0x70 || is_in_byte_set(one_byte, "\xe0\xe1\xe2\xe3\xeb")) {
    flow.jump_target = (uintptr_t)end + (uintptr_t)(int8_t)*immediate;
  } else if (operands == 'd' && one_byte != 0xe8) { /* not a call */
    int32_t displacement = 0;
    memcpy(&displacement, immediate, sizeof displacement);
    flow.jump_target = (uintptr_t)end + (uintptr_t)displacement;
  }
  return flow;
}
