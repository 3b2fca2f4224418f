/* The format is that of DWARF's section 6.4, with the changes that the Linux Standard Base makes for .eh_frame. */
#include "runtime/arch/aarch64/unwind_tables.h"

#include <dwarf.h>
#include <string.h>

/* libgcc_s exports this, and no header declares it. It finds the entry (FDE) of the function at an address. */
struct entry_bases {
  void* text;
  void* data;
  void* function;
};
const uint8_t* find_entry(void* address, struct entry_bases* bases) __asm__("_Unwind_Find_FDE");

enum { MAX_REMEMBERED_STATES = 8, NEGATE_RA_STATE = 0x2d, NEGATE_RA_STATE_WITH_PC = 0x2c, OPERAND_MASK = 0x3f };

struct reader {
  const uint8_t* cursor;
  const uint8_t* end;
};

/* A common information entry (CIE), which the entries of several functions share. */
struct common_entry {
  uint64_t code_alignment;
  int64_t data_alignment;
  size_t address_bytes;
  bool has_augmentation;
};

struct interpreter {
  struct common_entry common;
  uintptr_t address; /* the address that `layout` describes */
  struct frame_layout layout;
  struct frame_layout initial;
  struct frame_layout remembered[MAX_REMEMBERED_STATES];
  int remembered_count;
};

static uint64_t read_fixed(struct reader* reader, size_t bytes)
{
  uint64_t value = 0;
  memcpy(&value, reader->cursor, bytes);
  reader->cursor += bytes;
  return value;
}

static uint64_t read_leb128(struct reader* reader, bool is_signed)
{
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    uint8_t byte = *reader->cursor++;
    value |= (uint64_t)(byte & 0x7f) << shift;
    if ((byte & 0x80) == 0)
      return is_signed && (byte & 0x40) != 0 ? value | ~(uint64_t)0x7f << shift : value;
  }
  return value;
}

static uint64_t read_unsigned(struct reader* reader)
{
  return read_leb128(reader, false);
}

static int64_t read_signed(struct reader* reader)
{
  return (int64_t)read_leb128(reader, true);
}

static void skip_block(struct reader* reader)
{
  uint64_t length = read_unsigned(reader);
  reader->cursor += length;
}

/* An entry begins with its length. */
static struct reader create_entry_reader(const uint8_t* entry)
{
  struct reader reader = {entry, nullptr};
  uint64_t length = read_fixed(&reader, sizeof(uint32_t));
  reader.end = reader.cursor + length;
  return reader;
}

static size_t get_encoded_size(uint64_t encoding)
{
  return (encoding & 7) == DW_EH_PE_udata4 ? sizeof(uint32_t) : sizeof(uint64_t);
}

/* Advances `reader` to the initial instructions. */
static struct common_entry read_common_entry(struct reader* reader)
{
  reader->cursor += sizeof(uint32_t) + 1; /* its id and version */
  const char* augmentation = (const char*)reader->cursor;
  reader->cursor += strlen(augmentation) + 1;
  struct common_entry common = {.address_bytes = sizeof(uint64_t), .has_augmentation = *augmentation == 'z'};
  common.code_alignment = read_unsigned(reader);
  common.data_alignment = read_signed(reader);
  read_unsigned(reader); /* the column of the return address, which is x30's */
  if (!common.has_augmentation)
    return common;
  struct reader data = *reader;
  read_unsigned(&data);
  for (; *augmentation != '\0'; augmentation++) {
    if (*augmentation == 'R')
      common.address_bytes = get_encoded_size(*data.cursor++);
    else if (*augmentation == 'P')
      data.cursor += 1 + get_encoded_size(*data.cursor);
    else if (*augmentation == 'L')
      data.cursor++;
  }
  skip_block(reader);
  return common;
}

static void set_register(struct frame_layout* layout, uint64_t register_number, struct saved_register saved)
{
  if (register_number == DWARF_FP)
    layout->fp = saved;
  else if (register_number == DWARF_LR)
    layout->lr = saved;
}

static void save_register(struct interpreter* state, uint64_t register_number, int64_t units)
{
  set_register(&state->layout, register_number,
               (struct saved_register){SAVED_IN_FRAME, units * state->common.data_alignment});
}

static void restore_register(struct interpreter* state, uint64_t register_number)
{
  set_register(&state->layout, register_number, register_number == DWARF_FP ? state->initial.fp : state->initial.lr);
}

/* Executes an instruction whose first operand is a register. Returns false if `opcode` is unsupported. */
static bool execute_register_instruction(struct interpreter* state, uint8_t opcode, struct reader* reader)
{
  uint64_t register_number = read_unsigned(reader);
  switch (opcode) {
    case DW_CFA_def_cfa:
      state->layout.size = (int64_t)read_unsigned(reader);
      state->layout.base = register_number;
      return true;
    case DW_CFA_def_cfa_sf:
      state->layout.size = read_signed(reader) * state->common.data_alignment;
      state->layout.base = register_number;
      return true;
    case DW_CFA_def_cfa_register:
      state->layout.base = register_number;
      return true;
    case DW_CFA_offset_extended:
    case DW_CFA_offset_extended_sf:
      save_register(state, register_number, (int64_t)read_leb128(reader, opcode == DW_CFA_offset_extended_sf));
      return true;
    case DW_CFA_restore_extended:
      restore_register(state, register_number);
      return true;
    case DW_CFA_same_value:
      set_register(&state->layout, register_number, (struct saved_register){SAVED_IN_REGISTER});
      return true;
    case DW_CFA_undefined:
      break;
    case DW_CFA_register:
    case DW_CFA_val_offset:
    case DW_CFA_val_offset_sf:
      read_unsigned(reader);
      break;
    case DW_CFA_expression:
    case DW_CFA_val_expression:
      skip_block(reader);
      break;
    default:
      return false;
  }
  set_register(&state->layout, register_number, (struct saved_register){SAVED_UNKNOWN});
  return true;
}

static bool execute_instruction(struct interpreter* state, struct reader* reader)
{
  uint8_t opcode = *reader->cursor++;
  uint8_t operand = opcode & OPERAND_MASK;
  switch (opcode == operand ? opcode : opcode - operand) {
    case DW_CFA_advance_loc:
      state->address += operand * state->common.code_alignment;
      return true;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
      state->address += read_fixed(reader, 1U << (opcode - DW_CFA_advance_loc1)) * state->common.code_alignment;
      return true;
    case DW_CFA_offset:
      save_register(state, operand, (int64_t)read_unsigned(reader));
      return true;
    case DW_CFA_restore:
      restore_register(state, operand);
      return true;
    case DW_CFA_def_cfa_offset:
      state->layout.size = (int64_t)read_unsigned(reader);
      return true;
    case DW_CFA_def_cfa_offset_sf:
      state->layout.size = read_signed(reader) * state->common.data_alignment;
      return true;
    case DW_CFA_def_cfa_expression:
      skip_block(reader);
      state->layout.base = UINT64_MAX;
      return true;
    case DW_CFA_remember_state:
      if (state->remembered_count == MAX_REMEMBERED_STATES)
        return false;
      state->remembered[state->remembered_count++] = state->layout;
      return true;
    case DW_CFA_restore_state:
      if (state->remembered_count == 0)
        return false;
      state->layout = state->remembered[--state->remembered_count];
      return true;
    case DW_CFA_nop:
    case NEGATE_RA_STATE: /* a step removes the signature whether there is one or not */
    case NEGATE_RA_STATE_WITH_PC:
      return true;
    default:
      return execute_register_instruction(state, opcode, reader);
  }
}

static bool execute_instructions(struct interpreter* state, struct reader reader, uintptr_t address)
{
  while (reader.cursor < reader.end && state->address <= address) {
    if (!execute_instruction(state, &reader))
      return false;
  }
  return true;
}

bool unwind_tables_find_layout(uintptr_t address, struct frame_layout* layout)
{
  struct entry_bases bases;
  const uint8_t* entry = find_entry((void*)address, &bases);
  if (entry == nullptr)
    return false;
  struct reader fde = create_entry_reader(entry);
  const uint8_t* cie_pointer = fde.cursor;
  struct reader cie = create_entry_reader(cie_pointer - read_fixed(&fde, sizeof(uint32_t)));
  struct interpreter state = {read_common_entry(&cie), (uintptr_t)bases.function};
  fde.cursor += 2 * state.common.address_bytes; /* the function's start and length */
  if (state.common.has_augmentation)
    skip_block(&fde);

  if (!execute_instructions(&state, cie, address))
    return false;
  state.initial = state.layout;
  if (!execute_instructions(&state, fde, address))
    return false;
  *layout = state.layout;
  return true;
}
