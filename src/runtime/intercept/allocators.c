#include "runtime/intercept/allocators.h"

#include "common/branch_hints.h"
#include "runtime/checks/heap/heap_check.h"
#include "runtime/intercept/deallocators.h"
#include "runtime/simgrid/sim.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/state/global_lock.h"
#include "runtime/state/heap_blocks.h"
#include "runtime/state/threads.h"

#include <errno.h>
#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>

enum allocator {
#define ALLOCATOR(symbol, ...) ALLOCATOR_##symbol,
#define REALLOCATOR ALLOCATOR
#include "runtime/intercept/allocators.def"
#undef ALLOCATOR
  ALLOCATOR_COUNT
};

/* The user's call of a container's method is up to this many frames above operator new. */
static constexpr int OPERATOR_NEW_FRAME_COUNT = 3;

struct allocator_row {
  function original;
  stack_id root;         /* for complete stacks */
  stack_id shallow_root; /* for the innermost frames only, when the heap check is off */
  bool is_operator_new;
  bool can_fold;
  bool leaves_uninitialized; /* all bytes of the new block */
};

static struct {
  struct allocator_row rows[ALLOCATOR_COUNT];
  function original_usable_size; /* of malloc_usable_size */
} allocators;

static bool is_heap_checked(void)
{
  return this_run.options.heap != HEAP_SCOPE_NONE;
}

/* The heap check would take a stale pointer in the unwritten part of a block for a reference. A larger block is usually
 * a new mapping. */
static void clear_stale_bytes(machine_word block, size_t first_index, size_t size)
{
  constexpr size_t MAX_CLEARED_BYTES = 128 << 10;
  if (block != 0 && first_index < size)
    memset((char*)block + first_index, 0, MIN(size - first_index, MAX_CLEARED_BYTES));
}

/* Saturates at SIZE_MAX, which no allocation can have. */
static size_t multiply_sizes(size_t count, size_t size)
{
  return ckd_mul(&size, count, size) ? SIZE_MAX : size;
}

/* Records a block that is not leak-checked. `return_address` is the call site if `stack` is only a root, and else 0. */
static inline void add_unchecked_block(const struct rank* rank, machine_word block, size_t size, stack_id stack,
                                       uintptr_t return_address)
{
  *heap_blocks_add_block(block) = (struct heap_block){block,
                                                      size,
                                                      .return_address = return_address,
                                                      .stack = stack,
                                                      .owner = (uint32_t)rank->world_rank,
                                                      .kind = KIND_HEAP};
}

[[gnu::flatten, gnu::noinline]] static void record_allocation_with_stack(const struct allocator_row* row,
                                                                         struct rank* rank, machine_word block,
                                                                         size_t size, const uintptr_t* frame)
{
  int saved_errno = errno;
  bool is_folded = UNLIKELY(row->can_fold) && sim_is_folded_memory((void*)block);
  heap_blocks.has_folded_blocks |= is_folded;
  struct call_context context;
  call_context_init(&context, rank, is_heap_checked() ? row->root : row->shallow_root, frame);
  if (is_heap_checked() && row->leaves_uninitialized && !is_folded)
    clear_stale_bytes(block, 0, size);
  if (is_heap_checked())
    heap_check_record_allocation(&context, (void*)block, size, is_folded);
  else if (row->is_operator_new)
    add_unchecked_block(rank, block, size, call_context_get_stack(&context), 0);
  else
    add_unchecked_block(rank, block, size, row->shallow_root, processor_get_caller_registers(frame).pc);
  errno = saved_errno;
}

/* Ignores the allocations of the libraries that the module itself calls while it holds the lock. */
static inline void record_allocation(const struct allocator_row* row, machine_word block, size_t size,
                                     const uintptr_t* frame)
{
  if (block == 0 || global_lock_is_held)
    return;
  global_lock_acquire();
  struct rank* rank = threads_get_current_rank();
  if (rank != nullptr && (is_heap_checked() || row->is_operator_new || row->can_fold))
    record_allocation_with_stack(row, rank, block, size, frame);
  else if (rank != nullptr)
    add_unchecked_block(rank, block, size, row->shallow_root, processor_get_caller_registers(frame).pc);
  global_lock_release();
}

/* Calls the original of `allocator`. SMPI's malloc and realloc are bypassed unless they may fold the block: otherwise
 * they add only accounting, which is disabled, and an abort if the allocation fails. */
static inline machine_word call_allocator(enum allocator allocator, machine_word a, machine_word b, machine_word c,
                                          machine_word d)
{
  const struct allocator_row* row = &allocators.rows[allocator];
  void* block = nullptr;
  if (allocator == ALLOCATOR_smpi_shared_malloc_intercept && !row->can_fold)
    block = malloc(a);
  else if (allocator == ALLOCATOR_smpi_shared_realloc_intercept && !row->can_fold && !heap_blocks.has_folded_blocks &&
           b != 0)
    block = realloc((void*)a, b);
  return block != nullptr
             ? (machine_word)block
             : ((machine_word (*)(machine_word, machine_word, machine_word, machine_word))row->original)(a, b, c, d);
}

/* Returns the new block. If a pending operation uses the old block, or if MPI owns it, it is copied and stays
 * allocated. A failed reallocation leaves the old block unchanged. */
[[gnu::flatten, gnu::noinline]] static machine_word
reallocate_block(enum allocator allocator, const machine_word* arguments, size_t size, const uintptr_t* frame)
{
  struct released_block old =
      deallocators_release_block(&(struct deallocation){arguments[0]}, allocators.rows[allocator].root, frame);
  machine_word block =
      call_allocator(allocator, old.is_retained ? 0 : arguments[0], arguments[1], arguments[2], arguments[3]);
  if (old.is_retained && block != 0)
    memcpy((void*)block, (const void*)arguments[0], MIN(size, old.size));
  if (is_heap_checked() && !heap_blocks.has_folded_blocks && (arguments[0] == 0 || old.record.start != 0))
    clear_stale_bytes(block, arguments[0] != 0 ? old.record.size : 0, size);
  if (block == 0 && size != 0)
    deallocators_restore_block(&old);
  else
    heap_block_destroy(&old.record);
  return block;
}

#undef REALLOCATOR
#define ALLOCATOR(symbol, name, block, size)                                                                           \
  static machine_word intercept_##symbol(machine_word a, machine_word b, machine_word c, machine_word d)               \
  {                                                                                                                    \
    machine_word r = call_allocator(ALLOCATOR_##symbol, a, b, c, d);                                                   \
    if ((block) != 0)                                                                                                  \
      record_allocation(&allocators.rows[ALLOCATOR_##symbol], block, size, THIS_FRAME);                                \
    __asm__ volatile(""); /* prevents a tail call: the stack capture reads this frame */                               \
    return r;                                                                                                          \
  }
#define REALLOCATOR(symbol, name, size)                                                                                \
  static machine_word intercept_##symbol(machine_word a, machine_word b, machine_word c, machine_word d)               \
  {                                                                                                                    \
    machine_word r = reallocate_block(ALLOCATOR_##symbol, (machine_word[]){a, b, c, d}, size, THIS_FRAME);             \
    record_allocation(&allocators.rows[ALLOCATOR_##symbol], r, size, THIS_FRAME);                                      \
    __asm__ volatile("");                                                                                              \
    return r;                                                                                                          \
  }
#include "runtime/intercept/allocators.def"
#undef ALLOCATOR
#undef REALLOCATOR

/* A library function such as getline may reallocate a block of the application. The new block is not recorded. */
static machine_word reallocate_for_library(machine_word block, machine_word size)
{
  machine_word moved = reallocate_block(ALLOCATOR_realloc, (machine_word[]){block, size, 0, 0}, size, THIS_FRAME);
  __asm__ volatile("");
  return moved;
}

/* A program that calls malloc_usable_size may use the padding at the end of the block, so the block grows to it. */
static size_t get_usable_size(void* start)
{
  size_t size = ((size_t (*)(void*))allocators.original_usable_size)(start);
  if (global_lock_is_held)
    return size;
  global_lock_acquire();
  struct heap_block* block = heap_blocks_find_containing((uintptr_t)start);
  if (block != nullptr)
    block->size = size;
  global_lock_release();
  return size;
}

static void add_hook(GArray* hooks, enum allocator allocator, const char* symbol, const char* name,
                     function replacement)
{
  struct allocator_row* row = &allocators.rows[allocator];
  row->is_operator_new = g_str_has_prefix(name, "operator");
  row->leaves_uninitialized =
      strstr(name, "calloc") == nullptr && strstr(name, "realloc") == nullptr && !g_str_has_prefix(name, "str");
  row->can_fold =
      g_str_has_prefix(name, "SMPI") || (g_str_has_prefix(symbol, "smpi") && sim_settings.folds_large_blocks);
  row->root = stacks_add_root(name, symbol);
  row->shallow_root = stacks_add_shallow_root(name, symbol, OPERATOR_NEW_FRAME_COUNT);
  function library_replacement = allocator == ALLOCATOR_realloc ? (function)reallocate_for_library : nullptr;
  struct hook hook = {symbol, &row->original, {replacement, library_replacement, library_replacement}};
  g_array_append_val(hooks, hook);
}

void allocators_add_hooks(GArray* hooks)
{
#define ALLOCATOR(symbol, name, ...) add_hook(hooks, ALLOCATOR_##symbol, #symbol, name, (function)intercept_##symbol);
#define REALLOCATOR ALLOCATOR
#include "runtime/intercept/allocators.def"
  const struct hook hook = {"malloc_usable_size", &allocators.original_usable_size, {(function)get_usable_size}};
  g_array_append_val(hooks, hook);
}
