#include "runtime/checks/handles/handle_reachability.h"

#include "runtime/checks/handles/handle_counts.h"
#include "runtime/checks/handles/handle_table.h"
#include "runtime/checks/reachability/attribute_roots.h"
#include "runtime/checks/reachability/frame_roots.h"
#include "runtime/checks/reachability/rank_roots.h"
#include "runtime/checks/reachability/scan_paths.h"
#include "runtime/objects/fortran_ids.h"
#include "runtime/objects/keyval.h"

/* The type of a smaller block is not looked up. */
static constexpr uint64_t MIN_TYPED_BLOCK_BYTES = 4096;

struct handle_scan {
  struct verdicts* verdicts;
  int world_rank;
  uint32_t fortran_id_count;
  uint32_t keyval_count; /* 0 unless the rank has a live one */
};

static bool is_unreached_reference(const struct handle_scan* handles, const struct slot* slot)
{
  return slot_is_counted(slot) && slot->owner == (uint32_t)handles->world_rank &&
         !verdicts_is_reachable(handles->verdicts, slot->serial);
}

/* An object has several references if a call has returned it several times. */
static void record_references(struct memory_scan* scan, struct scan_location location, uintptr_t handle)
{
  const struct handle_scan* handles = scan->context;
  for (slot_id id = handle_table_find_slot(handle); id != 0; id = lookup_get_older_slot(&handle_table.lookup, id)) {
    const struct slot* slot = handle_table_get_slot(id);
    if (is_unreached_reference(handles, slot))
      verdicts_record_reachable(handles->verdicts, handles->world_rank, slot->serial, slot->stack, location);
    else if (slot_is_counted(slot) && slot->owner == (uint32_t)handles->world_rank)
      return;
  }
}

/* The table's key of a keyval is odd, and is no value of the program. */
static void visit_word(struct memory_scan* scan, struct scan_location location, uintptr_t value)
{
  if (value % sizeof(void*) == 0)
    record_references(scan, location, value);
}

/* An interior pointer keeps a block of MPI_Alloc_mem reachable. */
static void visit_block(struct memory_scan* scan, struct scan_location pointer, const struct heap_block* block)
{
  if (block->kind == KIND_MEMORY)
    record_references(scan, pointer, block->start);
}

[[gnu::no_sanitize_address]] static void read_integers(struct memory_scan* scan, guint range_index)
{
  const struct handle_scan handles = *(const struct handle_scan*)scan->context;
  struct scan_range range = memory_scan_get_range(scan, range_index);
  if (handles.fortran_id_count == 0 && handles.keyval_count == 0)
    return;
  for (uintptr_t address = (range.start + sizeof(int) - 1) & -sizeof(int);
       address + sizeof(int) <= range.start + range.size; address += sizeof(int)) {
    int value = *(const int*)address;
    bool is_keyval = (uint32_t)value - KEYVAL_FIRST_NUMBER < handles.keyval_count;
    if (LIKELY(!is_keyval && (uint32_t)value - (uint32_t)FORTRAN_ID_FIRST_OBJECT >= handles.fortran_id_count))
      continue;
    uintptr_t handle = is_keyval ? handle_table_make_keyval_handle(value) : (uintptr_t)fortran_ids_find_object(value);
    struct scan_location location = {range_index, address};
    enum value_class value_class = scan_paths_get_value_class(scan, location);
    if (value_class == VALUE_INTEGER || value_class == VALUE_UNKNOWN)
      record_references(scan, location, handle);
  }
}

/* An array of floating-point numbers holds no handle, but its unwritten part may hold stale copies. */
static bool enter_range(struct memory_scan* scan, guint range_index)
{
  struct scan_range range = memory_scan_get_range(scan, range_index);
  if (range_index >= scan->roots->len && range.size >= MIN_TYPED_BLOCK_BYTES &&
      scan_paths_is_floating_point_array(scan, range_index))
    return false;
  read_integers(scan, range_index);
  return true;
}

static void run_scan(int world_rank, GArray* roots, struct verdicts* verdicts)
{
  static const struct scan_visitor visitor = {enter_range, visit_word, visit_block};
  struct handle_scan handles = {verdicts, world_rank, fortran_ids_get_count(),
                                handle_counts_get_live_count(world_rank, KIND_KEYVAL) != 0 ? keyval_get_count() : 0};
  struct memory_scan scan;
  memory_scan_init(&scan, roots, &visitor, &handles);
  memory_scan_run(&scan);
  verdicts_resolve_holders(verdicts, &scan);
  memory_scan_destroy(&scan);
}

/* The registers have no name, so they are scanned last, for the handles that no variable holds. */
static void scan_roots(int world_rank, GArray* roots, GArray* frames, void* verdicts)
{
  g_autoptr(GArray) attribute_values = attribute_roots_append_rank(world_rank, roots);
  run_scan(world_rank, roots, verdicts);
  g_array_set_size(roots, 0);
  frame_roots_append_program_registers(frames, roots);
  run_scan(world_rank, roots, verdicts);
}

void handle_reachability_scan_rank(struct verdicts* verdicts, int world_rank)
{
  bool has_live_handles = false;
  for (enum kind kind = 0; kind < HANDLE_KIND_COUNT; kind++)
    has_live_handles |= handle_counts_get_live_count(world_rank, kind) != 0;
  if (!has_live_handles || verdicts_has_rank(verdicts, world_rank))
    return;
  verdicts_begin_rank(verdicts, world_rank);
  rank_roots_run_scan(world_rank, scan_roots, verdicts);
}
