#include "runtime/symbols/declarations.h"

#include "runtime/symbols/scopes.h"
#include "runtime/symbols/symbolizer.h"

#include <dwarf.h>

static constexpr int MAX_NESTING = 256;

struct lifetime_query {
  Dwarf_Die* variable;
  const struct image* image;
  Dwarf_Addr use_address;
  Dwarf_Addr later_address;
  bool has_unmerged_calls;
};

/* Whether the code at `line` may run after the declaration at `declaration_line` in the same execution of `block`: a
 * goto may jump back to a label, and the cleanup of a variable has the line of that variable. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_NESTING */
static bool can_run_after_declaration(Dwarf_Die block, int line, int declaration_line, int nesting)
{
  Dwarf_Attribute attribute;
  dwarf_formref_die(dwarf_attr(&block, DW_AT_abstract_origin, &attribute), &block);
  Dwarf_Die die;
  for (int status = dwarf_child(&block, &die); status == 0; status = dwarf_siblingof(&die, &die)) {
    int die_line = 0;
    dwarf_decl_line(&die, &die_line);
    if ((dwarf_tag(&die) == DW_TAG_label && die_line <= declaration_line) ||
        (dwarf_tag(&die) == DW_TAG_variable && die_line == line))
      return true;
    if (dwarf_tag(&die) == DW_TAG_lexical_block &&
        (nesting == MAX_NESTING || can_run_after_declaration(die, line, declaration_line, nesting + 1)))
      return true;
  }
  return false;
}

/* Returns the function that is inlined `depth` levels deep at `address`, or nullptr. */
static const char* get_function_at_depth(struct binary* binary, Dwarf_Addr address, guint depth)
{
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(struct frame));
  scopes_append_frames(binary, address, frames);
  return depth < frames->len ? g_array_index(frames, struct frame, frames->len - 1 - depth).function : nullptr;
}

/* Returns the highest line of a frame of `function` among the inlined frames at `address`, or 0 if there is none. */
static int get_line_in_function(struct binary* binary, Dwarf_Addr address, const char* function)
{
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(struct frame));
  scopes_append_frames(binary, address, frames);
  int line = 0;
  for (guint i = 0; function != nullptr && i < frames->len; i++) {
    const struct frame* frame = &g_array_index(frames, struct frame, i);
    if (g_strcmp0(frame->function, function) == 0)
      line = MAX(line, frame->line);
  }
  return line;
}

/* Fortran's variables live as long as their procedure, and an implicit one has the line of its first use. */
static bool is_fortran_unit(Dwarf_Die* unit)
{
  Dwarf_Sword lower_bound = 0;
  return dwarf_default_lower_bound(dwarf_srclang(unit), &lower_bound) == 0 && lower_bound == 1;
}

static bool evaluate_query(void* context)
{
  const struct lifetime_query* query = context;
  struct binary* binary = binary_get(objects_register_image(query->image));
  int declaration_line = 0;
  g_autofree Dwarf_Die* scopes = nullptr; /* the variable first, and its compilation unit last */
  int scope_count = dwarf_getscopes_die(query->variable, &scopes);
  if (scope_count <= 2 || is_fortran_unit(&scopes[scope_count - 1]) ||
      dwarf_decl_line(query->variable, &declaration_line) != 0 ||
      (!query->has_unmerged_calls && !scopes_is_unoptimized(binary, query->later_address)))
    return false;
  guint depth = 0;
  for (int i = 1; i < scope_count; i++)
    depth += dwarf_tag(&scopes[i]) == DW_TAG_inlined_subroutine;
  const char* function = get_function_at_depth(binary, query->use_address, depth);
  int line = get_line_in_function(binary, query->later_address, function);
  return line != 0 && line < declaration_line && !can_run_after_declaration(scopes[1], line, declaration_line, 0);
}

bool declarations_is_outside_lifetime(struct variable* variable, uintptr_t use_pc, uintptr_t later_pc,
                                      bool has_unmerged_calls)
{
  struct image image;
  if (!image_find_by_address(use_pc, &image))
    return false;
  uintptr_t bias = image.map->l_addr + 1; /* a return address follows its call */
  struct lifetime_query query = {variables_get_die(variable), &image, use_pc - bias, later_pc - bias,
                                 has_unmerged_calls};
  return symbolizer_run_query((struct query_key){query.variable, query.later_address}, evaluate_query, &query, false);
}
