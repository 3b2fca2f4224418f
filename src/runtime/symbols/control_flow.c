#include "runtime/symbols/control_flow.h"

#include "runtime/arch/instructions.h"
#include "runtime/symbols/scopes.h"
#include "runtime/symbols/symbolizer.h"

/* `from` and `to` are relative to `load_address`, so that one result serves the copies of all ranks. */
struct reachability_query {
  const struct object* object;
  Dwarf_Addr from;
  Dwarf_Addr to;
  uintptr_t load_address;
};

struct function_code {
  struct binary* binary;
  Dwarf_Die die;
  uintptr_t load_address;
};

static bool is_in_function(struct function_code* code, Dwarf_Addr address)
{
  return dwarf_haspc(&code->die, address - code->binary->dwarf_bias) != 0;
}

/* A depth-first search. Execution falls through the end of the function only after a call that never returns, but a
 * jump out of it may target a linker veneer, which jumps back. */
static bool has_path(struct function_code* code, Dwarf_Addr from, Dwarf_Addr to)
{
  g_autoptr(GHashTable) visited = g_hash_table_new(nullptr, nullptr);
  g_autoptr(GPtrArray) worklist = g_ptr_array_new();
  g_ptr_array_add(worklist, (void*)from);
  while (worklist->len != 0) {
    Dwarf_Addr address = (Dwarf_Addr)g_ptr_array_steal_index_fast(worklist, worklist->len - 1);
    if (!g_hash_table_add(visited, (void*)address) || !is_in_function(code, address))
      continue;
    struct instruction_flow flow = instructions_decode_flow((const uint8_t*)(code->load_address + address));
    Dwarf_Addr target = flow.jump_target - code->load_address;
    if (flow.length == 0 || address + flow.length == to || (flow.jump_target != 0 && !is_in_function(code, target)))
      return true;
    if (flow.jump_target != 0)
      g_ptr_array_add(worklist, (void*)target);
    if (flow.falls_through)
      g_ptr_array_add(worklist, (void*)(address + flow.length));
  }
  return false;
}

/* Code that calls one of these functions can be entered by an exception or a non-local jump. */
static bool has_non_local_entry(struct function_code* code)
{
  static const char* const callees[] = {"_Unwind_Resume", "__cxa_begin_catch", "setjmp", "_setjmp",
                                        "__sigsetjmp",    "getcontext",        nullptr};
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (ptrdiff_t next = 0; (next = dwarf_ranges(&code->die, next, &base, &start, &end)) > 0;) {
    for (Dwarf_Addr address = start; address <= end; address++) {
      const char* callee = binary_find_callee(code->binary, address + code->binary->dwarf_bias);
      if (callee != nullptr && g_strv_contains(callees, callee))
        return true;
    }
  }
  return false;
}

static bool evaluate_query(void* context)
{
  const struct reachability_query* query = context;
  struct function_code code = {binary_get(query->object), .load_address = query->load_address};
  return !scopes_find_function(code.binary, query->to - 1, &code.die) || !is_in_function(&code, query->from - 1) ||
         has_path(&code, query->from, query->to) || has_non_local_entry(&code);
}

[[gnu::noinline]] static bool run_query(uintptr_t from_pc, uintptr_t to_pc)
{
  struct image image;
  if (!image_find_by_address(to_pc, &image) || objects_get_role(&image) != OBJECT_APPLICATION)
    return true;
  uintptr_t load_address = image.map->l_addr;
  struct reachability_query query = {objects_register_image(&image), from_pc - load_address, to_pc - load_address,
                                     load_address};
  return symbolizer_run_query((struct query_key){query.object, query.from, query.to}, evaluate_query, &query, true);
}

bool control_flow_can_reach(uintptr_t from_pc, uintptr_t to_pc)
{
  static_assert(G_N_ELEMENTS(symbolizer.reachable_pair_cache) == 1 << 8);
  struct pc_pair* pair =
      &symbolizer.reachable_pair_cache[((from_pc << 16 ^ to_pc) * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - 8)];
  if (from_pc == to_pc || (pair->from_pc == from_pc && pair->to_pc == to_pc))
    return true;
  if (!run_query(from_pc, to_pc))
    return false;
  *pair = (struct pc_pair){from_pc, to_pc};
  return true;
}
