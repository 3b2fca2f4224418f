#include "runtime/symbols/scopes.h"

#include "runtime/symbols/symbol_names.h"

#include <dwarf.h>

static constexpr int NO_SCOPE = -1;
static constexpr int MAX_NESTING = 1024;

struct unit {
  Dwarf_Die line_die;  /* the unit in this file, which has the line table */
  Dwarf_Die scope_die; /* the same, or its split unit; it has the scopes */
  GArray* scopes;      /* struct scope; nullptr until the unit is indexed */
  GArray* ranges;      /* struct scope_range, sorted by address, outer scopes first */
  GArray* tail_calls;
  bool has_call_sites;
  bool is_corrupt;
};

struct unit_range {
  Dwarf_Addr start;
  Dwarf_Addr end;
  struct unit* unit;
};

/* A function, or one inlined instance of it. */
struct scope {
  Dwarf_Die die;
  int caller_index; /* the scope that it is inlined into, or NO_SCOPE */
};

struct scope_range {
  Dwarf_Addr start;
  Dwarf_Addr end;
  int scope;
  int enclosing_range;
};

static void free_unit(gpointer pointer)
{
  struct unit* unit = pointer;
  g_clear_pointer(&unit->scopes, g_array_unref);
  g_clear_pointer(&unit->ranges, g_array_unref);
  g_clear_pointer(&unit->tail_calls, g_array_unref);
  g_free(unit);
}

static void read_unit_ranges(struct binary* binary)
{
  binary->units = g_ptr_array_new_with_free_func(free_unit);
  binary->unit_ranges = g_array_new(FALSE, FALSE, sizeof(struct unit_range));
  struct unit current_unit = {};
  uint8_t type = 0;
  int status = 1;
  for (Dwarf_CU* cursor = nullptr;
       binary->dwarf != nullptr && (status = dwarf_get_units(binary->dwarf, cursor, &cursor, nullptr, &type,
                                                             &current_unit.line_die, &current_unit.scope_die)) == 0;) {
    if (type != DW_UT_skeleton || current_unit.scope_die.addr == nullptr)
      current_unit.scope_die = current_unit.line_die;
    struct unit_range range = {};
    Dwarf_Addr base = 0;
    ptrdiff_t next = 0;
    while ((next = dwarf_ranges(&current_unit.line_die, next, &base, &range.start, &range.end)) > 0) {
      if (range.start == 0) /* code that the linker discarded */
        continue;
      if (range.unit == nullptr)
        g_ptr_array_add(binary->units, range.unit = g_memdup2(&current_unit, sizeof current_unit));
      g_array_append_val(binary->unit_ranges, range);
    }
    binary->is_corrupt |= next < 0 || dwarf_tag(&current_unit.line_die) == DW_TAG_invalid;
  }
  binary->is_corrupt |= status < 0;
  g_array_sort(binary->unit_ranges, binary_compare_addresses);
}

static const char* get_string_attribute(Dwarf_Die* die, unsigned name)
{
  Dwarf_Attribute attribute;
  return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static Dwarf_Word get_integer_attribute(Dwarf_Die* die, unsigned name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) == 0 ? number : 0;
}

static void add_call_site(struct unit* unit, Dwarf_Die* die)
{
  unit->has_call_sites = true;
  if (!dwarf_hasattr(die, DW_AT_call_tail_call) && !dwarf_hasattr(die, DW_AT_GNU_tail_call))
    return;
  Dwarf_Attribute attribute;
  struct tail_call call = {};
  if (dwarf_formaddr(dwarf_attr(die, DW_AT_call_pc, &attribute), &call.address) != 0) {
    if (dwarf_formaddr(dwarf_attr(die, DW_AT_call_return_pc, &attribute), &call.address) != 0 &&
        dwarf_lowpc(die, &call.address) != 0)
      return;
    call.address--;
  }
  Dwarf_Die origin;
  if (dwarf_formref_die(dwarf_attr(die, DW_AT_call_origin, &attribute), &origin) != nullptr ||
      dwarf_formref_die(dwarf_attr(die, DW_AT_abstract_origin, &attribute), &origin) != nullptr) {
    call.callee = get_string_attribute(&origin, DW_AT_linkage_name);
    if (call.callee == nullptr)
      call.callee = get_string_attribute(&origin, DW_AT_name);
  }
  g_array_append_val(unit->tail_calls, call);
}

static int add_scope(struct unit* unit, Dwarf_Die* die, int caller_index)
{
  struct scope scope = {*die, caller_index};
  struct scope_range range = {.scope = (int)unit->scopes->len};
  Dwarf_Addr base = 0;
  for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &range.start, &range.end)) > 0;) {
    if (range.start != 0 && range.start < range.end)
      g_array_append_val(unit->ranges, range);
  }
  g_array_append_val(unit->scopes, scope);
  return range.scope;
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_NESTING */
static void index_children(struct unit* unit, Dwarf_Die* parent, int scope, int nesting)
{
  Dwarf_Die die;
  int status = nesting < MAX_NESTING ? dwarf_child(parent, &die) : -1;
  for (; status == 0; status = dwarf_siblingof(&die, &die)) {
    int tag = dwarf_tag(&die);
    if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site)
      add_call_site(unit, &die);
    else if (tag == DW_TAG_inlined_subroutine)
      index_children(unit, &die, add_scope(unit, &die, scope), nesting + 1);
    else if (tag == DW_TAG_subprogram && !dwarf_hasattr(&die, DW_AT_declaration))
      index_children(unit, &die, add_scope(unit, &die, NO_SCOPE), nesting + 1);
    else if (tag != DW_TAG_subprogram)
      index_children(unit, &die, scope, nesting + 1);
  }
  unit->is_corrupt |= status < 0;
}

static void index_unit(struct unit* unit)
{
  unit->scopes = g_array_new(FALSE, FALSE, sizeof(struct scope));
  unit->ranges = g_array_new(FALSE, FALSE, sizeof(struct scope_range));
  unit->tail_calls = g_array_new(FALSE, FALSE, sizeof(struct tail_call));
  index_children(unit, &unit->scope_die, NO_SCOPE, 0);
  g_array_sort(unit->tail_calls, binary_compare_addresses);
  g_array_sort(unit->ranges, binary_compare_addresses); /* stable, and outer scopes were added first */

  struct scope_range* ranges = (void*)unit->ranges->data;
  for (int i = 0; i < (int)unit->ranges->len; i++) {
    int enclosing = i - 1;
    while (enclosing >= 0 && ranges[enclosing].end <= ranges[i].start)
      enclosing = ranges[enclosing].enclosing_range;
    ranges[i].enclosing_range = enclosing;
  }
}

static struct unit* find_unit(struct binary* binary, Dwarf_Addr dwarf_address)
{
  if (binary->unit_ranges == nullptr)
    read_unit_ranges(binary);
  guint count = binary_count_addresses_up_to(binary->unit_ranges, dwarf_address);
  struct unit_range* range = count == 0 ? nullptr : &g_array_index(binary->unit_ranges, struct unit_range, count - 1);
  if (range == nullptr || dwarf_address >= range->end)
    return nullptr;
  if (range->unit->scopes == nullptr)
    index_unit(range->unit);
  binary->is_corrupt |= range->unit->is_corrupt;
  return range->unit->is_corrupt ? nullptr : range->unit;
}

static int find_innermost_scope_index(const struct unit* unit, Dwarf_Addr dwarf_address)
{
  const struct scope_range* ranges = (void*)unit->ranges->data;
  int range = (int)binary_count_addresses_up_to(unit->ranges, dwarf_address) - 1;
  while (range >= 0 && ranges[range].end <= dwarf_address)
    range = ranges[range].enclosing_range;
  return range < 0 ? NO_SCOPE : ranges[range].scope;
}

static void set_source_location(struct frame* frame, struct unit* unit, const char* file, int line)
{
  bool is_known = file != nullptr && line > 0;
  frame->file = is_known
                    ? symbol_names_normalize_source_path(file, get_string_attribute(&unit->line_die, DW_AT_comp_dir))
                    : nullptr;
  frame->line = is_known ? line : 0;
}

static void set_call_location(struct frame* frame, struct unit* unit, Dwarf_Die* inlined)
{
  Dwarf_Files* files = nullptr;
  const char* file = nullptr;
  if (dwarf_getsrcfiles(&unit->line_die, &files, nullptr) == 0)
    file = dwarf_filesrc(files, get_integer_attribute(inlined, DW_AT_call_file), nullptr, nullptr);
  set_source_location(frame, unit, file, (int)get_integer_attribute(inlined, DW_AT_call_line));
}

static const char* get_function_name(struct scope* scope, const struct symbol* symbol)
{
  const char* linkage_name = get_string_attribute(&scope->die, DW_AT_linkage_name);
  if (linkage_name == nullptr && scope->caller_index == NO_SCOPE && symbol != nullptr)
    linkage_name = symbol->name;
  const char* plain_name = get_string_attribute(&scope->die, DW_AT_name);
  return symbol_names_demangle_function(plain_name == nullptr || symbol_names_is_mangled(linkage_name) ? linkage_name
                                                                                                       : plain_name);
}

void scopes_append_frames(struct binary* binary, Dwarf_Addr address, GArray* frames)
{
  const struct symbol* symbol = binary_find_function(binary, address);
  Dwarf_Addr dwarf_address = address - binary->dwarf_bias;
  struct unit* unit = find_unit(binary, dwarf_address);
  int index = unit == nullptr ? NO_SCOPE : find_innermost_scope_index(unit, dwarf_address);
  struct frame frame = {.function = symbol == nullptr ? nullptr : symbol_names_demangle_function(symbol->name),
                        .object = binary->object->name,
                        .built_at = binary->object->built_at,
                        .offset = (uint32_t)address,
                        .object_path = binary->object->path};
  frame.is_fortran_program = g_strcmp0(frame.function, "MAIN__") == 0;
  if (unit != nullptr) {
    Dwarf_Line* row = dwarf_getsrc_die(&unit->line_die, dwarf_address);
    int line = 0;
    if (dwarf_lineno(row, &line) == 0)
      set_source_location(&frame, unit, dwarf_linesrc(row, nullptr, nullptr), line);
    else
      binary->is_corrupt = true;
  }
  while (index != NO_SCOPE) {
    struct scope* scope = &g_array_index(unit->scopes, struct scope, index);
    frame.function = get_function_name(scope, symbol);
    frame.is_fortran_program = dwarf_hasattr_integrate(&scope->die, DW_AT_main_subprogram);
    index = scope->caller_index;
    if (index != NO_SCOPE) {
      g_array_append_val(frames, frame);
      set_call_location(&frame, unit, &scope->die);
    }
  }
  g_array_append_val(frames, frame);
}

static struct scope* get_scope(struct unit* unit, int index)
{
  return index == NO_SCOPE ? nullptr : &g_array_index(unit->scopes, struct scope, index);
}

bool scopes_find_function(struct binary* binary, Dwarf_Addr address, Dwarf_Die* function)
{
  struct unit* unit = find_unit(binary, address - binary->dwarf_bias);
  struct scope* scope =
      unit == nullptr ? nullptr : get_scope(unit, find_innermost_scope_index(unit, address - binary->dwarf_bias));
  for (const struct scope* outer = scope; outer != nullptr; outer = get_scope(unit, outer->caller_index))
    *function = outer->die;
  return scope != nullptr;
}

static const void* get_abstract_origin(Dwarf_Die* die)
{
  Dwarf_Attribute attribute;
  Dwarf_Die origin;
  return dwarf_formref_die(dwarf_attr(die, DW_AT_abstract_origin, &attribute), &origin) != nullptr ? origin.addr
                                                                                                   : die->addr;
}

bool scopes_is_in_inlined_instance(struct binary* binary, Dwarf_Addr address, Dwarf_Die* inlined)
{
  struct unit* unit = find_unit(binary, address - binary->dwarf_bias);
  struct scope* scope =
      unit == nullptr ? nullptr : get_scope(unit, find_innermost_scope_index(unit, address - binary->dwarf_bias));
  while (scope != nullptr && get_abstract_origin(&scope->die) != get_abstract_origin(inlined))
    scope = get_scope(unit, scope->caller_index);
  return scope != nullptr;
}

const struct tail_call* scopes_get_tail_calls(struct binary* binary, const struct symbol* function, guint* count)
{
  struct unit* unit = find_unit(binary, function->start - binary->dwarf_bias);
  *count = 0;
  if (unit == nullptr || unit->tail_calls->len == 0)
    return nullptr;
  guint first = binary_count_addresses_up_to(unit->tail_calls, function->start - binary->dwarf_bias - 1);
  *count = binary_count_addresses_up_to(unit->tail_calls, function->end - binary->dwarf_bias - 1) - first;
  return &g_array_index(unit->tail_calls, struct tail_call, first);
}

bool scopes_is_fortran(Dwarf_Die* die)
{
  Dwarf_Die unit;
  Dwarf_Sword lower_bound = 0;
  return dwarf_default_lower_bound(dwarf_srclang(dwarf_diecu(die, &unit, nullptr, nullptr)), &lower_bound) != 0 ||
         lower_bound != 0;
}

bool scopes_is_unoptimized(struct binary* binary, Dwarf_Addr address)
{
  const struct unit* unit = find_unit(binary, address - binary->dwarf_bias);
  return unit != nullptr && !unit->has_call_sites;
}

bool scopes_is_fortran_program(struct binary* binary, Dwarf_Addr address)
{
  const struct symbol* symbol = binary_find_function(binary, address);
  Dwarf_Die function;
  /* An optimizer inlines the program unit into a main function that gfortran generates. */
  return symbol != nullptr && (g_str_has_prefix(symbol->name, "MAIN__") || g_str_equal(symbol->name, "user_main_") ||
                               (g_str_equal(symbol->name, "main") && scopes_find_function(binary, address, &function) &&
                                scopes_is_fortran(&function)));
}
