#include "runtime/symbols/static_index.h"

#include <dwarf.h>

static constexpr int MAX_NESTING = 256;

static void add_variable(struct binary* binary, Dwarf_Die* die)
{
  Dwarf_Attribute attribute;
  Dwarf_Op* operations = nullptr;
  size_t count = 0;
  if (dwarf_getlocation(dwarf_attr(die, DW_AT_location, &attribute), &operations, &count) != 0 || count == 0)
    return;
  bool is_thread_local =
      count == 2 && (operations[1].atom == DW_OP_form_tls_address || operations[1].atom == DW_OP_GNU_push_tls_address);
  struct static_entry entry = {operations->number, *die};
  Dwarf_Attribute indexed;
  if (operations->atom == DW_OP_addrx || operations->atom == DW_OP_GNU_addr_index) {
    if (dwarf_getlocation_attr(&attribute, operations, &indexed) != 0 || dwarf_formaddr(&indexed, &entry.start) != 0)
      return;
  } else if (operations->atom != DW_OP_addr && !is_thread_local) {
    return;
  }
  if (count == 2 && operations[1].atom == DW_OP_plus_uconst) /* a member of a common block */
    entry.start += operations[1].number;
  else if (count != 1 && !is_thread_local)
    return;
  entry.start += is_thread_local ? 0 : binary->dwarf_bias;
  g_array_append_val(binary->static_entries[is_thread_local], entry);
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_NESTING */
static void read_children(struct binary* binary, Dwarf_Die* parent, int nesting)
{
  Dwarf_Die die;
  for (int status = nesting < MAX_NESTING ? dwarf_child(parent, &die) : -1; status == 0;
       status = dwarf_siblingof(&die, &die)) {
    int tag = dwarf_tag(&die);
    if (tag == DW_TAG_variable)
      add_variable(binary, &die);
    else if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || tag == DW_TAG_namespace ||
             tag == DW_TAG_module || tag == DW_TAG_common_block)
      read_children(binary, &die, nesting + 1);
  }
}

static void read_units(struct binary* binary)
{
  for (size_t i = 0; i < G_N_ELEMENTS(binary->static_entries); i++)
    binary->static_entries[i] = g_array_new(FALSE, FALSE, sizeof(struct static_entry));
  Dwarf_Die unit;
  Dwarf_Die split_unit;
  uint8_t type = 0;
  for (Dwarf_CU* cursor = nullptr; binary->dwarf != nullptr && dwarf_get_units(binary->dwarf, cursor, &cursor, nullptr,
                                                                               &type, &unit, &split_unit) == 0;)
    read_children(binary, type == DW_UT_skeleton && split_unit.addr != nullptr ? &split_unit : &unit, 0);
  for (size_t i = 0; i < G_N_ELEMENTS(binary->static_entries); i++)
    g_array_sort(binary->static_entries[i], binary_compare_addresses);
}

const struct static_entry* static_index_find_floor(struct binary* binary, Dwarf_Addr address, bool is_thread_local)
{
  if (binary->static_entries[0] == nullptr)
    read_units(binary);
  GArray* entries = binary->static_entries[is_thread_local];
  guint count = binary_count_addresses_up_to(entries, address);
  return count == 0 ? nullptr : &g_array_index(entries, struct static_entry, count - 1);
}
