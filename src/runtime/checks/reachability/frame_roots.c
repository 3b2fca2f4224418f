#include "runtime/checks/reachability/frame_roots.h"

#include "runtime/simgrid/sim_settings.h"
#include "runtime/stacktrace/fault_guard.h"
#include "runtime/symbols/access_path.h"
#include "runtime/symbols/scopes.h"
#include "runtime/symbols/variable_location.h"

#include <dwarf.h>
#include <string.h>
#include <unwind.h>

static constexpr int MAX_NESTING = 256;
static constexpr int REGISTER_COUNT = 32;

struct captured_frame {
  struct live_frame frame;
  struct image image;
  uintptr_t registers[REGISTER_COUNT]; /* by DWARF number; 0 unless a call preserves the register */
};

/* The frame that is being read. */
struct frame_reader {
  struct captured_frame* captured;
  Dwarf_Addr address; /* of its call, in the debug information */
  struct variable_location frame_base;
  GArray* roots;
  GArray* unbounded_roots; /* the variables of unknown size, which extend to the end of the frame */
};

static _Unwind_Reason_Code capture_frame(struct _Unwind_Context* context, void* data)
{
  GArray* frames = data;
  struct captured_frame captured = {{{_Unwind_GetIP(context), _Unwind_GetCFA(context)}}};
  if (frames->len != 0 && g_array_index(frames, struct captured_frame, frames->len - 1).frame.end == 0)
    g_array_index(frames, struct captured_frame, frames->len - 1).frame.end = captured.frame.registers.sp;
  if (!image_find_by_address(captured.frame.registers.pc, &captured.image) ||
      objects_get_role(&captured.image) == OBJECT_SIMGRID)
    return _URC_END_OF_STACK;
  if (stack_walk_is_module_frame(captured.frame.registers))
    return _URC_NO_REASON;
  for (int number = 0; number < REGISTER_COUNT; number++) {
    if ((CALLEE_SAVED_REGISTERS >> number & 1) != 0)
      captured.registers[number] = _Unwind_GetGR(context, number);
  }
  captured.frame.registers.fp = captured.registers[DWARF_FP];
  g_array_append_val(frames, captured);
  return _URC_NO_REASON;
}

static void capture_frames(void* frames)
{
  _Unwind_Backtrace(capture_frame, frames);
}

GArray* frame_roots_capture_frames(void)
{
  GArray* frames = g_array_new(FALSE, FALSE, sizeof(struct captured_frame));
  fault_guard_run_callback(capture_frames, frames);
  if (frames->len != 0 && g_array_index(frames, struct captured_frame, frames->len - 1).frame.end == 0)
    g_array_set_size(frames, frames->len - 1);
  return frames;
}

static struct root get_register_root(const struct captured_frame* captured)
{
  return (struct root){(uintptr_t)captured->registers, sizeof captured->registers, .kind = ROOT_UNNAMED};
}

static void append_whole_frame(const struct captured_frame* captured, GArray* roots)
{
  const struct live_frame* frame = &captured->frame;
  const struct root added[] = {{frame->registers.sp, frame->end - frame->registers.sp, .kind = ROOT_UNNAMED},
                               get_register_root(captured)};
  g_array_append_vals(roots, added, G_N_ELEMENTS(added));
}

/* Adds the piece of `variable` that begins at `offset`. Its location is the expression of `count` operations. The size
 * does not imply `is_partial`: that of a Fortran array descriptor counts only its first member. */
static void add_piece(struct frame_reader* reader, Dwarf_Die* variable, const Dwarf_Op* operations, size_t count,
                      uint64_t offset, size_t size, bool is_partial)
{
  const struct live_frame* frame = &reader->captured->frame;
  struct root root = {.size = size, .kind = ROOT_LOCAL, .is_partial = is_partial, .variable = *variable};
  struct variable_location location = variable_location_parse(operations, count, reader->frame_base);
  if (count == 1 && (unsigned)(operations->atom - DW_OP_reg0) < REGISTER_COUNT) {
    root.start = (uintptr_t)&reader->captured->registers[operations->atom - DW_OP_reg0];
    root.size = MIN(size, sizeof(uintptr_t));
    root.is_partial = true;
  } else if (location.base != BASE_UNKNOWN) {
    root.start = variable_location_evaluate(location, frame);
    if (root.start < frame->registers.sp || (location.is_indirect && root.start >= frame->end))
      return; /* an argument that is passed by reference is a variable of some caller */
    struct dynamic_size dynamic_size = variable_location_get_size(variable, reader->frame_base);
    size = size == 0 ? variable_location_evaluate_size(&dynamic_size, frame) : size;
    root.size = size == 0 && root.start < frame->end ? frame->end - root.start : MIN(size, sim_settings.stack_bytes);
  } else {
    return;
  }
  root.origin = root.start - offset;
  g_array_append_val(size != 0 ? reader->roots : reader->unbounded_roots, root);
}

static void add_variable(struct frame_reader* reader, Dwarf_Die* variable)
{
  Dwarf_Attribute attribute;
  Dwarf_Op* operations = nullptr;
  size_t count = 0;
  if (dwarf_getlocation_addr(dwarf_attr(variable, DW_AT_location, &attribute), reader->address, &operations, &count,
                             1) != 1)
    return;
  size_t first = 0;
  uint64_t offset = 0;
  for (size_t i = 0; i < count; i++) {
    if (operations[i].atom != DW_OP_piece)
      continue;
    if (i > first)
      add_piece(reader, variable, &operations[first], i - first, offset, operations[i].number, true);
    offset += operations[i].number;
    first = i + 1;
  }
  if (first == 0 && count != 0)
    add_piece(reader, variable, operations, count, 0, access_path_get_variable_size(variable), false);
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_NESTING */
static void read_scope(struct frame_reader* reader, Dwarf_Die* scope, int nesting)
{
  Dwarf_Die die;
  for (int status = nesting < MAX_NESTING ? dwarf_child(scope, &die) : -1; status == 0;
       status = dwarf_siblingof(&die, &die)) {
    int tag = dwarf_tag(&die);
    bool has_addresses = dwarf_hasattr(&die, DW_AT_low_pc) || dwarf_hasattr(&die, DW_AT_ranges);
    if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
      add_variable(reader, &die);
    else if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) &&
             (!has_addresses || dwarf_haspc(&die, reader->address) > 0))
      read_scope(reader, &die, nesting + 1);
  }
}

static Dwarf_Addr get_call_address(const struct captured_frame* captured)
{
  return captured->frame.registers.pc - 1 - captured->image.map->l_addr;
}

/* Whether the function has been compiled with -g1, which describes no variable and no type. */
static bool has_only_line_information(Dwarf_Die* function)
{
  Dwarf_Die unit;
  Dwarf_Attribute attribute;
  const char* producer =
      dwarf_formstring(dwarf_attr(dwarf_diecu(function, &unit, nullptr, nullptr), DW_AT_producer, &attribute));
  return producer != nullptr && strstr(producer, " -g1") != nullptr;
}

static void append_frame(struct captured_frame* captured, GArray* roots)
{
  struct binary* binary = objects_get_role(&captured->image) == OBJECT_APPLICATION
                              ? binary_get(objects_register_image(&captured->image))
                              : nullptr;
  Dwarf_Die function;
  if (binary == nullptr || !scopes_find_function(binary, get_call_address(captured), &function) ||
      has_only_line_information(&function)) {
    append_whole_frame(captured, roots);
    return;
  }
  g_autoptr(GArray) unbounded_roots = g_array_new(FALSE, FALSE, sizeof(struct root));
  struct frame_reader reader = {captured, get_call_address(captured) - binary->dwarf_bias,
                                variable_location_get_frame_base(&function), roots, unbounded_roots};
  read_scope(&reader, &function, 0);
  g_array_append_vals(roots, unbounded_roots->data, unbounded_roots->len);
}

/* An outer frame comes first, since it usually owns what it passes to its callees. */
void frame_roots_append_variables(GArray* frames, GArray* roots)
{
  for (guint i = frames->len; i-- > 0;)
    append_frame(&g_array_index(frames, struct captured_frame, i), roots);
}

static bool is_fortran_program(const struct captured_frame* captured)
{
  return objects_get_role(&captured->image) == OBJECT_APPLICATION &&
         scopes_is_fortran_program(binary_get(objects_register_image(&captured->image)), get_call_address(captured));
}

void frame_roots_append_fortran_program(GArray* frames, GArray* roots)
{
  for (guint i = 0; i < frames->len; i++) {
    struct captured_frame* captured = &g_array_index(frames, struct captured_frame, i);
    if (is_fortran_program(captured)) {
      append_frame(captured, roots);
      append_whole_frame(captured, roots);
    }
  }
}

void frame_roots_append_program_registers(GArray* frames, GArray* roots)
{
  for (guint i = 0; i < frames->len; i++) {
    const struct captured_frame* captured = &g_array_index(frames, struct captured_frame, i);
    if (is_fortran_program(captured) &&
        !scopes_is_unoptimized(binary_get(objects_register_image(&captured->image)), get_call_address(captured)))
      g_array_append_vals(roots, (struct root[]){get_register_root(captured)}, 1);
  }
}

void frame_roots_append_unnamed(GArray* frames, GArray* roots)
{
  for (guint i = 0; i < frames->len; i++)
    append_whole_frame(&g_array_index(frames, struct captured_frame, i), roots);
}
