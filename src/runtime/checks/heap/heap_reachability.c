#include "runtime/checks/heap/heap_reachability.h"

#include "runtime/checks/heap/optimized_variables.h"
#include "runtime/checks/reachability/attribute_roots.h"
#include "runtime/checks/reachability/frame_roots.h"
#include "runtime/checks/reachability/rank_roots.h"
#include "runtime/checks/reachability/static_roots.h"
#include "runtime/checks/reachability/verdicts.h"
#include "runtime/stacktrace/auxiliary_stack.h"
#include "runtime/state/heap_blocks.h"
#include "runtime/state/run_state.h"

static struct heap_reachability {
  struct verdicts verdicts;
  GHashTable* saved_roots;      /* by world rank: a GArray of struct root, each of which owns its memory */
  GHashTable* indirect_serials; /* the set of the blocks that a lost block points to */
} reachability;

struct saved_frames {
  GArray* frames;
  GArray* roots;
};

void heap_reachability_destroy(void)
{
  verdicts_destroy(&reachability.verdicts);
  g_clear_pointer(&reachability.saved_roots, g_hash_table_unref);
  g_clear_pointer(&reachability.indirect_serials, g_hash_table_unref);
}

static void free_root_memory(void* root)
{
  g_free((void*)((struct root*)root)->start);
}

static void copy_program_variables(void* context)
{
  const struct saved_frames* saved = context;
  g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(struct root));
  frame_roots_append_fortran_program(saved->frames, roots);
  for (guint i = 0; i < roots->len; i++) {
    struct root root = g_array_index(roots, struct root, i);
    uintptr_t copy = (uintptr_t)g_memdup2((const void*)root.start, root.size);
    root.origin += copy - root.start;
    root.start = copy;
    root.is_partial = true;
    g_array_append_val(saved->roots, root);
  }
}

void heap_reachability_save_program_variables(int world_rank)
{
  if (this_run.options.heap == HEAP_SCOPE_NONE)
    return;
  g_autoptr(GArray) frames = frame_roots_capture_frames();
  GArray* roots = g_array_new(FALSE, FALSE, sizeof(struct root));
  g_array_set_clear_func(roots, free_root_memory);
  auxiliary_stack_run_guarded_callback(copy_program_variables, &(struct saved_frames){frames, roots});
  if (reachability.saved_roots == nullptr)
    reachability.saved_roots = g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_array_unref);
  g_hash_table_insert(reachability.saved_roots, GINT_TO_POINTER(world_rank), roots);
}

/* Through a static that the ranks share, a rank may reach the blocks of another. */
static void record_block(struct memory_scan* scan, struct scan_location pointer, const struct heap_block* block)
{
  if (block->is_leak_checked && block->owner == (uint32_t)GPOINTER_TO_INT(scan->context))
    verdicts_record_reachable(&reachability.verdicts, (int)block->owner, block->serial, heap_block_get_stack(block),
                              pointer);
}

static void run_scan(int world_rank, GArray* roots)
{
  static const struct scan_visitor visitor = {.visit_block = record_block};
  struct memory_scan scan;
  verdicts_begin_rank(&reachability.verdicts, world_rank);
  memory_scan_init(&scan, roots, &visitor, GINT_TO_POINTER(world_rank));
  memory_scan_run(&scan);
  verdicts_resolve_holders(&reachability.verdicts, &scan);
  memory_scan_destroy(&scan);
}

/* `frames` is nullptr unless `world_rank` is running. */
static void scan_roots(int world_rank, GArray* roots, GArray* frames, [[maybe_unused]] void* context)
{
  const GArray* saved = reachability.saved_roots != nullptr
                            ? g_hash_table_lookup(reachability.saved_roots, GINT_TO_POINTER(world_rank))
                            : nullptr;
  if (saved != nullptr)
    g_array_append_vals(roots, saved->data, saved->len);
  g_autoptr(GArray) attribute_values = attribute_roots_append_rank(world_rank, roots);
  if (frames != nullptr)
    frame_roots_append_unnamed(frames, roots);
  static_roots_append_system(roots);
  run_scan(world_rank, roots);
}

void heap_reachability_scan_rank(int world_rank)
{
  if (this_run.options.heap != HEAP_SCOPE_NONE && !verdicts_has_rank(&reachability.verdicts, world_rank))
    rank_roots_run_scan(world_rank, scan_roots, nullptr);
}

static void append_lost_block(const struct heap_block* block, void* roots)
{
  struct root root = {block->start, block->size, .kind = ROOT_UNNAMED};
  if (block->is_leak_checked && memory_scan_can_read_block(block) &&
      verdicts_get_reachability(&reachability.verdicts, (int)block->owner, block->serial) == REACHABILITY_LOST)
    g_array_append_vals(roots, &root, 1);
}

static bool is_root(struct memory_scan* scan, guint range_index)
{
  return range_index < scan->roots->len;
}

static void record_pointee(struct memory_scan* scan, struct scan_location location, uintptr_t value)
{
  const struct heap_block* block = heap_blocks_find_pointee(value);
  if (block != nullptr && block->is_leak_checked &&
      block->start != memory_scan_get_range(scan, location.range_index).start)
    g_hash_table_add(reachability.indirect_serials, GSIZE_TO_POINTER(block->serial));
}

static void scan_lost_blocks(void)
{
  static const struct scan_visitor visitor = {is_root, record_pointee};
  g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(struct root));
  heap_blocks_visit_all(append_lost_block, roots);
  reachability.indirect_serials = g_hash_table_new(nullptr, nullptr);
  struct memory_scan scan;
  memory_scan_init(&scan, roots, &visitor, nullptr);
  memory_scan_run(&scan);
  memory_scan_destroy(&scan);
}

void heap_reachability_complete_scans(rank_predicate* is_checked)
{
  g_autoptr(GHashTable) optimized_blocks = optimized_variables_list_blocks();
  for (int world_rank = 0; world_rank < ranks.count; world_rank++) {
    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(struct root));
    const GArray* starts = g_hash_table_lookup(optimized_blocks, GINT_TO_POINTER(world_rank));
    if (starts != nullptr)
      g_array_append_vals(
          roots, &(struct root){(uintptr_t)starts->data, starts->len * sizeof(uintptr_t), .kind = ROOT_UNNAMED}, 1);
    if (is_checked(world_rank) && !verdicts_has_rank(&reachability.verdicts, world_rank)) {
      static_roots_append_all(world_rank, roots);
      scan_roots(world_rank, roots, nullptr, nullptr);
    } else if (is_checked(world_rank) && starts != nullptr) {
      run_scan(world_rank, roots);
    }
  }
  scan_lost_blocks();
}

void heap_reachability_annotate_item(stack_id stack, struct item* item)
{
  verdicts_annotate_item(&reachability.verdicts, stack, item);
  if (item->reachability == REACHABILITY_LOST &&
      g_hash_table_contains(reachability.indirect_serials, GSIZE_TO_POINTER(item->serial)))
    item->reachability = REACHABILITY_INDIRECTLY_LOST;
}
