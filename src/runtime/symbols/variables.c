#include "runtime/symbols/variables.h"

#include "common/branch_hints.h"
#include "runtime/stacktrace/auxiliary_stack.h"
#include "runtime/symbols/scopes.h"
#include "runtime/symbols/source_arguments.h"
#include "runtime/symbols/symbolizer.h"
#include "runtime/symbols/variable_location.h"

#include <dwarf.h>
#include <string.h>

static constexpr int MAX_NESTING = 256;

/* Without optimization GCC shares no stack slot of a smaller variable: its --param min-size-for-stack-sharing. */
static constexpr size_t MIN_SHARED_SLOT_BYTES = 32;

struct variable {
  struct variable_location location;
  struct dynamic_size size;
  Dwarf_Die die;
  Dwarf_Die scope;   /* the innermost block that has addresses */
  Dwarf_Die inlined; /* the inlined instance that declares it; `addr` is nullptr in the frame's own function */
  uint16_t inline_depth;
  bool is_in_inner_block;
  bool is_fixed; /* it has no location list, which may also name a copy of its value inside another object */
  bool has_own_slot;
};

enum memoized_bool { MEMO_UNKNOWN, MEMO_FALSE, MEMO_TRUE };

/* Predicates on one variable at one return address, which are slow to read from the debug information. */
struct variable_memo {
  enum memoized_bool is_in_scope;
  enum memoized_bool has_returned;
  enum memoized_bool is_argument;
};

/* The variables of the function that contains a return address. */
struct variable_site {
  const struct object* object; /* nullptr outside the application */
  struct binary* binary;
  Dwarf_Addr address;           /* inside the call instruction, relative to the load address */
  GArray* variables;            /* shared by all sites of the function; nullptr without debug information */
  int line;                     /* in the non-inlined function; 0 until it is needed */
  struct variable_memo memos[]; /* one for each variable */
};

struct function_reader {
  GArray* variables;
  struct variable_location frame_base;
  bool has_plain_stack_layout;
};

/* Appends `variable` once for each of its locations. In optimized code it may have several. */
static void add_locations(struct function_reader* reader, struct variable variable)
{
  Dwarf_Attribute attribute;
  if (dwarf_attr(&variable.die, DW_AT_location, &attribute) == nullptr)
    return;
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  Dwarf_Op* operations = nullptr;
  size_t count = 0;
  struct variable_location previous = {};
  variable.is_fixed = dwarf_getlocation(&attribute, &operations, &count) == 0;
  for (ptrdiff_t next = 0;
       (next = dwarf_getlocations(&attribute, next, &base, &start, &end, &operations, &count)) > 0;) {
    variable.location = variable_location_parse(operations, count, reader->frame_base);
    if (variable.location.base == BASE_UNKNOWN ||
        (variable.location.base == previous.base && variable.location.offset == previous.offset))
      continue;
    previous = variable.location;
    variable.size = variable_location_get_size(&variable.die, reader->frame_base);
    variable.has_own_slot = variable.location.is_indirect ||
                            (reader->has_plain_stack_layout &&
                             (!variable.is_in_inner_block || variable.size.factor < MIN_SHARED_SLOT_BYTES));
    /* Any other indirect location points to the caller's memory, of which the variable may be only a part. */
    if (variable.size.factor != 0 && variable.location.is_indirect == (variable.size.dimension_count != 0))
      g_array_append_val(reader->variables, variable);
  }
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_NESTING */
static void read_block(struct function_reader* reader, Dwarf_Die* block, struct variable outer, int nesting)
{
  if (dwarf_hasattr(block, DW_AT_low_pc) || dwarf_hasattr(block, DW_AT_ranges))
    outer.scope = *block;
  if (dwarf_tag(block) == DW_TAG_inlined_subroutine) {
    outer.inlined = *block;
    outer.inline_depth++;
  }
  outer.is_in_inner_block = nesting > 0;
  Dwarf_Die die;
  for (int status = nesting < MAX_NESTING ? dwarf_child(block, &die) : -1; status == 0;
       status = dwarf_siblingof(&die, &die)) {
    int tag = dwarf_tag(&die);
    outer.die = die;
    if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine)
      read_block(reader, &die, outer, nesting + 1);
    /* A parameter of an inlined function may be the caller's variable under another type. */
    else if (tag == DW_TAG_variable || (tag == DW_TAG_formal_parameter && outer.inlined.addr == nullptr))
      add_locations(reader, outer);
  }
}

/* Whether GCC compiled the function without optimization and without a stack protector. It then gives each parameter,
 * each variable of the outermost block and each small variable a stack slot of its own. No option does that for
 * optimized code: even with -fstack-reuse=none, two branches that never join share their slots. */
static bool has_plain_stack_layout(const struct variable_site* site, Dwarf_Die* function)
{
  Dwarf_Die unit;
  Dwarf_Attribute attribute;
  const char* producer =
      dwarf_formstring(dwarf_attr(dwarf_diecu(function, &unit, nullptr, nullptr), DW_AT_producer, &attribute));
  if (producer == nullptr || !g_str_has_prefix(producer, "GNU ") || strstr(producer, " -g") == nullptr ||
      strstr(producer, " -fstack-protector") != nullptr)
    return false;
  const char* optimization_option = g_strrstr(producer, " -O");
  return (optimization_option == nullptr || g_str_has_prefix(optimization_option, " -O0")) &&
         scopes_is_unoptimized(site->binary, site->address);
}

static void read_site(void* context)
{
  struct variable_site* site = context;
  Dwarf_Die function;
  site->binary = binary_get(site->object);
  if (!scopes_find_function(site->binary, site->address, &function))
    return;
  if (!g_hash_table_contains(symbolizer.function_variables, function.addr)) {
    struct function_reader reader = {g_array_new(FALSE, FALSE, sizeof(struct variable)),
                                     variable_location_get_frame_base(&function),
                                     has_plain_stack_layout(site, &function)};
    read_block(&reader, &function, (struct variable){}, 0);
    g_hash_table_insert(symbolizer.function_variables, function.addr, reader.variables);
  }
  site->variables = g_hash_table_lookup(symbolizer.function_variables, function.addr);
}

static void read_line(void* context)
{
  struct variable_site* site = context;
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(struct frame));
  scopes_append_frames(site->binary, site->address, frames);
  site->line = g_array_index(frames, struct frame, frames->len - 1).line;
}

static struct variable_site* create_site(const struct object* object, Dwarf_Addr address)
{
  struct variable_site header = {object, .address = address};
  auxiliary_stack_run_guarded_callback(read_site, &header);
  guint variable_count = header.variables == nullptr ? 0 : header.variables->len;
  struct variable_site* site = g_malloc(sizeof *site + variable_count * sizeof *site->memos);
  *site = header;
  memset(site->memos, 0, variable_count * sizeof *site->memos);
  return site;
}

[[gnu::noinline]] static struct variable_site* add_site(uintptr_t pc)
{
  static const struct variable_site non_application_site; /* it has no variables, so nothing writes to it */
  struct variable_site* site = (struct variable_site*)&non_application_site;
  struct image image;
  if (image_find_by_address(pc, &image) && objects_get_role(&image) == OBJECT_APPLICATION) {
    const struct object* object = objects_register_image(&image);
    Dwarf_Addr address = pc - 1 - image.map->l_addr;
    gpointer key = symbolizer_make_address_key(object, address);
    site = g_hash_table_lookup(symbolizer.variable_sites, key);
    if (site == nullptr)
      g_hash_table_insert(symbolizer.variable_sites, key, site = create_site(object, address));
  }
  g_hash_table_insert(symbolizer.variable_sites_by_pc, (void*)pc, site);
  return site;
}

static struct variable_site* get_site(uintptr_t pc)
{
  struct variable_site* site = g_hash_table_lookup(symbolizer.variable_sites_by_pc, (void*)pc);
  return site != nullptr ? site : add_site(pc);
}

/* A variable that is declared on a later line may share its memory with a temporary, and its pointer or bounds are not
 * initialized yet. */
static bool check_scope(struct variable* variable, struct variable_site* site)
{
  if (dwarf_haspc(&variable->scope, site->address - site->binary->dwarf_bias) <= 0)
    return false;
  if (variables_is_inlined(variable))
    return true;
  if (site->line == 0)
    auxiliary_stack_run_guarded_callback(read_line, site);
  int declaration_line = 0;
  return dwarf_decl_line(&variable->die, &declaration_line) != 0 || declaration_line <= site->line;
}

static bool is_in_scope(struct variable_site* site, guint index)
{
  enum memoized_bool* memo = &site->memos[index].is_in_scope;
  if (UNLIKELY(*memo == MEMO_UNKNOWN))
    *memo = check_scope(&g_array_index(site->variables, struct variable, index), site) ? MEMO_TRUE : MEMO_FALSE;
  return *memo == MEMO_TRUE;
}

static bool find_variable(const struct live_frame* frame, uintptr_t address, bool needs_scope,
                          struct variable_storage* storage)
{
  struct variable_site* site = get_site(frame->registers.pc);
  *storage = (struct variable_storage){};
  for (guint i = 0; site->variables != nullptr && i < site->variables->len; i++) {
    struct variable* variable = &g_array_index(site->variables, struct variable, i);
    uintptr_t start = variable_location_evaluate(variable->location, frame);
    size_t size = variable_location_evaluate_size(&variable->size, frame);
    /* On a tie, the non-inlined variable takes precedence: an inlined function may construct its result in it. */
    bool ends_higher = start + size > storage->start + storage->size ||
                       (start + size == storage->start + storage->size && !variables_is_inlined(variable));
    if (address - start >= size)
      continue;
    storage->may_be_inlined |= variables_is_inlined(variable);
    if (ends_higher && (!needs_scope || is_in_scope(site, i)))
      *storage = (struct variable_storage){start, size, variable, storage->may_be_inlined};
  }
  return storage->variable != nullptr;
}

[[gnu::noinline]] bool variables_find_by_address(const struct live_frame* frame, uintptr_t address,
                                                 struct variable_storage* storage)
{
  return find_variable(frame, address, false, storage);
}

[[gnu::noinline]] bool variables_find_in_scope(const struct live_frame* frame, uintptr_t address,
                                               struct variable_storage* storage)
{
  return find_variable(frame, address, true, storage);
}

struct argument_query {
  struct variable_site* site;
  struct variable* variable;
  enum memoized_bool* memo;
};

static void check_call_arguments(void* context)
{
  const struct argument_query* query = context;
  struct variable* variable = query->variable;
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(struct frame));
  scopes_append_frames(query->site->binary, query->site->address, frames);
  if (variable->inline_depth < frames->len &&
      source_arguments_has_variable(&g_array_index(frames, struct frame, frames->len - 1 - variable->inline_depth),
                                    dwarf_diename(&variable->die), scopes_is_fortran(&variable->die)))
    *query->memo = MEMO_TRUE;
}

/* A variable in the arguments of the call in progress is alive, so no temporary has its slot. */
static bool is_call_argument(struct variable_site* site, struct variable* variable)
{
  enum memoized_bool* memo = &site->memos[variable - (struct variable*)site->variables->data].is_argument;
  if (*memo == MEMO_UNKNOWN) {
    *memo = MEMO_FALSE;
    auxiliary_stack_run_guarded_callback(check_call_arguments, &(struct argument_query){site, variable, memo});
  }
  return *memo == MEMO_TRUE;
}

[[gnu::noinline]] struct memory_extent variables_get_max_extent(const struct live_frame* frame,
                                                                const struct variable_storage* local)
{
  struct variable_site* site = get_site(frame->registers.pc);
  uintptr_t end = local->start + local->size;
  if (local->variable->has_own_slot || (local->variable->is_fixed && is_call_argument(site, local->variable)))
    return (struct memory_extent){local->start, end};
  /* The objects that share a slot start at one address, and no other slot overlaps theirs. */
  struct memory_extent extent = {local->variable->is_fixed ? local->start : frame->registers.sp, MAX(frame->end, end)};
  for (guint i = 0; i < site->variables->len; i++) {
    const struct variable* other = &g_array_index(site->variables, struct variable, i);
    uintptr_t start =
        other->is_fixed && !other->location.is_indirect ? variable_location_evaluate(other->location, frame) : 0;
    if (start >= end)
      extent.end = MIN(extent.end, start);
  }
  return extent;
}

Dwarf_Die* variables_get_die(struct variable* variable)
{
  return &variable->die;
}

const char* variables_get_name(struct variable* variable)
{
  return g_intern_string(dwarf_diename(&variable->die));
}

bool variables_is_inlined(const struct variable* variable)
{
  return variable->inlined.addr != nullptr;
}

bool variables_has_same_function(const struct variable* first, const struct variable* second)
{
  return first->inlined.addr == second->inlined.addr;
}

bool variables_has_function_returned(struct variable* variable, uintptr_t pc)
{
  struct variable_site* site = get_site(pc);
  if (site->variables == nullptr)
    return false;
  /* After a tail call, `pc` may lie in another function. */
  size_t index = ((uintptr_t)variable - (uintptr_t)site->variables->data) / sizeof *variable;
  enum memoized_bool* memo =
      index < site->variables->len ? &site->memos[index].has_returned : &(enum memoized_bool){MEMO_UNKNOWN};
  if (*memo == MEMO_UNKNOWN)
    *memo = scopes_is_in_inlined_instance(site->binary, site->address, &variable->inlined) ? MEMO_FALSE : MEMO_TRUE;
  return *memo == MEMO_TRUE;
}

void variables_invalidate_addresses(void)
{
  g_hash_table_remove_all(symbolizer.variable_sites_by_pc);
}
