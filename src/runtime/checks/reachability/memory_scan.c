#include "runtime/checks/reachability/memory_scan.h"

#include "common/processor/valgrind.h"
#include "runtime/simgrid/sim.h"
#include "runtime/stacktrace/fault_guard.h"
#include "runtime/state/heap_blocks.h"

/* No heap lies outside these addresses, which exclude most integers and floating-point values. */
static constexpr uintptr_t MIN_ADDRESS = 1 << 16;
static constexpr uintptr_t MAX_ADDRESS = UINT64_C(1) << 48;

void memory_scan_init(struct memory_scan* scan, GArray* roots, const struct scan_visitor* visitor, void* context)
{
  *scan = (struct memory_scan){visitor, context, roots, g_array_new(FALSE, FALSE, sizeof(struct scan_range)),
                               .reached_blocks = g_hash_table_new(nullptr, nullptr)};
  for (guint i = 0; i < roots->len; i++) {
    struct scan_range range = {g_array_index(roots, struct root, i).start, g_array_index(roots, struct root, i).size};
    g_array_append_val(scan->ranges, range);
  }
}

void memory_scan_destroy(struct memory_scan* scan)
{
  g_array_unref(scan->ranges);
  g_hash_table_unref(scan->reached_blocks);
  g_clear_pointer(&scan->path_types, g_hash_table_unref);
}

static bool can_be_address(uintptr_t value)
{
  return value - MIN_ADDRESS < MAX_ADDRESS - MIN_ADDRESS;
}

bool memory_scan_can_read_block(const struct heap_block* block)
{
  return block->kind != KIND_WINDOW && !(heap_blocks.has_folded_blocks && sim_is_folded_memory((void*)block->start));
}

static void visit_address(struct memory_scan* scan, struct scan_location location, uintptr_t value)
{
  if (scan->visitor->visit_word != nullptr)
    scan->visitor->visit_word(scan, location, value);
  const struct heap_block* found = heap_blocks_find_pointee(value);
  if (found == nullptr)
    return;
  struct heap_block block = *found;
  bool needs_start = location.range_index < scan->roots->len &&
                     g_array_index(scan->roots, struct root, location.range_index).kind == ROOT_SYSTEM;
  if ((needs_start && value != block.start) || !g_hash_table_add(scan->reached_blocks, (void*)block.start))
    return;
  if (scan->visitor->visit_block != nullptr)
    scan->visitor->visit_block(scan, location, &block);
  struct scan_range range = {block.start, block.size, location};
  if (block.size >= sizeof(int) && memory_scan_can_read_block(&block))
    g_array_append_val(scan->ranges, range);
}

[[gnu::no_sanitize_address]] static void read_ranges(void* context)
{
  struct memory_scan* scan = context;
  while (scan->next_range_index < scan->ranges->len) {
    guint index = scan->next_range_index++;
    struct scan_range range = memory_scan_get_range(scan, index);
    if (scan->visitor->enter_range != nullptr && !scan->visitor->enter_range(scan, index))
      continue;
    for (uintptr_t address = (range.start + sizeof address - 1) & -sizeof address;
         address + sizeof address <= range.start + range.size; address += sizeof address) {
      uintptr_t value = *(const uintptr_t*)address;
      if (UNLIKELY(can_be_address(value)))
        visit_address(scan, (struct scan_location){index, address}, value);
    }
  }
}

void memory_scan_run(struct memory_scan* scan)
{
  valgrind_suppress_errors(true);
  while (scan->next_range_index < scan->ranges->len)
    fault_guard_run_callback(read_ranges, scan);
  valgrind_suppress_errors(false);
}
