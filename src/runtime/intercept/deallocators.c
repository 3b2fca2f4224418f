#include "runtime/intercept/deallocators.h"

#include "common/branch_hints.h"
#include "runtime/checks/handles/handle_misuse.h"
#include "runtime/checks/handles/handles.h"
#include "runtime/checks/operations/operations.h"
#include "runtime/state/global_lock.h"
#include "runtime/state/heap_blocks.h"
#include "runtime/state/shared_statics.h"
#include "runtime/state/threads.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

/* DEALLOCATOR(symbol, name in reports, the replacement for SimGrid's calls, the prefix of a library that is not hooked)
 * The C++ library calls free only from its operator delete, which has been intercepted already. */
#define DEALLOCATORS                                                                                                   \
  DEALLOCATOR(free, "free", (function)free_for_simgrid, "libstdc++")                                                   \
  DEALLOCATOR(smpi_shared_free, "free", nullptr, nullptr)                                                              \
  DEALLOCATOR(_ZdlPv, "operator delete", (function)delete_for_simgrid, nullptr)                                        \
  DEALLOCATOR(_ZdlPvm, "operator delete", (function)delete_for_simgrid, nullptr)                                       \
  DEALLOCATOR(_ZdlPvSt11align_val_t, "operator delete", nullptr, nullptr)                                              \
  DEALLOCATOR(_ZdlPvmSt11align_val_t, "operator delete", nullptr, nullptr)                                             \
  DEALLOCATOR(_ZdaPv, "operator delete[]", nullptr, nullptr)                                                           \
  DEALLOCATOR(_ZdaPvm, "operator delete[]", nullptr, nullptr)                                                          \
  DEALLOCATOR(_ZdaPvSt11align_val_t, "operator delete[]", nullptr, nullptr)                                            \
  DEALLOCATOR(_ZdaPvmSt11align_val_t, "operator delete[]", nullptr, nullptr)

enum deallocator {
#define DEALLOCATOR(symbol, ...) DEALLOCATOR_##symbol,
  DEALLOCATORS
#undef DEALLOCATOR
      DEALLOCATOR_COUNT
};

struct deallocator_row {
  function original;
  stack_id root;
};

static struct {
  struct deallocator_row rows[DEALLOCATOR_COUNT];
  struct deallocator_row munmap_row;
  stack_id template_root; /* for operator delete in SimGrid's instance of a template that the program uses */
} deallocators;

/* Also exempts the block's handle reference, so that one fault is one finding. The block stays allocated, since
 * MPI_Free_mem may follow. */
static void report_free_of_mpi_memory(struct call_context* context, const struct heap_block* block)
{
  if (block->kind == KIND_WINDOW) {
    handle_misuse_report_invalid_free(context, "the memory of a window", "leave it to MPI_Win_free", block->stack);
    *heap_blocks_add_block(block->start) = *block;
    return;
  }
  handle_misuse_report_invalid_free(context, "memory from MPI_Alloc_mem", "release it with MPI_Free_mem", block->stack);
  slot_id reference = handle_table_find_slot(block->start);
  if (slot_is_releasable(handle_table_get_slot(reference)) && handle_table_get_slot(reference)->kind == KIND_MEMORY)
    handles_exempt_memory(reference);
}

/* Reports a free of MPI's memory or of a pending buffer. Returns true if the block must stay allocated. */
[[gnu::noinline]] static bool check_deallocation(struct rank* rank, struct released_block* block,
                                                 struct deallocation* deallocation, stack_id root,
                                                 const uintptr_t* frame)
{
  int saved_errno = errno;
  bool is_known = block->record.start != 0;
  bool is_mpi_memory = is_known && block->record.kind != KIND_HEAP;
  /* A buffer that the Fortran runtime or the C++ library allocated has no record. */
  block->size = deallocation->size = is_known ? block->record.size : malloc_usable_size((void*)deallocation->start);
  struct call_context context;
  call_context_init(&context, rank, root, frame);
  if (is_mpi_memory)
    report_free_of_mpi_memory(&context, &block->record);
  bool is_retained = is_mpi_memory || operations_defer_free(&context, deallocation);
  errno = saved_errno;
  return is_retained;
}

/* An unknown block that is freed during an MPI call is SimGrid's own. */
static bool can_be_used_by_mpi(const struct rank* rank, const struct heap_block* record)
{
  if (record->start != 0)
    return record->kind != KIND_HEAP || operations_has_buffers(rank);
  return rank->current.context == nullptr && operations_has_buffers(rank) && !heap_blocks.has_folded_blocks;
}

/* The record is removed before the block is freed, since another thread may reuse the address at once. */
inline struct released_block deallocators_release_block(struct deallocation* deallocation, stack_id root,
                                                        const uintptr_t* frame)
{
  struct released_block block;
  block.is_retained = false;
  block.record.start = 0;
  block.record.tail = nullptr;
  if (deallocation->start == 0 || global_lock_is_held)
    return block;
  global_lock_acquire();
  if (heap_blocks_remove_block(deallocation->start, &block.record) && block.record.is_leak_checked)
    shared_statics_record_release(block.record.stack, block.record.owner, block.record.start, nullptr);
  /* Before the ranks are deployed, the free may come from a library function that the module is calling. */
  struct rank* rank = ranks.are_deployed ? threads_get_current_rank() : nullptr;
  if (rank != nullptr && UNLIKELY(can_be_used_by_mpi(rank, &block.record)))
    block.is_retained = check_deallocation(rank, &block, deallocation, root, frame);
  global_lock_release();
  return block;
}

void deallocators_restore_block(const struct released_block* block)
{
  if (block->record.start == 0 || block->record.kind != KIND_HEAP)
    return;
  int saved_errno = errno;
  global_lock_acquire();
  *heap_blocks_add_block(block->record.start) = block->record;
  global_lock_release();
  errno = saved_errno;
}

/* Bypasses the deallocators that only forward to another one, whose hook would look up the block again. */
static inline function get_original_deallocator(enum deallocator deallocator)
{
  if (deallocator == DEALLOCATOR_smpi_shared_free && !heap_blocks.has_folded_blocks)
    return deallocators.rows[DEALLOCATOR_free].original;
  return deallocators.rows[deallocator == DEALLOCATOR__ZdlPvm ? DEALLOCATOR__ZdlPv : deallocator].original;
}

static inline void deallocate_block(enum deallocator deallocator, const stack_id* root, machine_word a, machine_word b,
                                    machine_word c, const uintptr_t* frame)
{
  struct deallocation deallocation = {a, 0, get_original_deallocator(deallocator), {a, b, c}};
  struct released_block block = deallocators_release_block(&deallocation, *root, frame);
  heap_block_destroy(&block.record);
  if (!block.is_retained)
    ((void (*)(machine_word, machine_word, machine_word))deallocation.deallocate)(a, b, c);
}

#define DEALLOCATOR(symbol, ...)                                                                                       \
  [[gnu::flatten]] static void intercept_##symbol(machine_word a, machine_word b, machine_word c)                      \
  {                                                                                                                    \
    deallocate_block(DEALLOCATOR_##symbol, &deallocators.rows[DEALLOCATOR_##symbol].root, a, b, c, THIS_FRAME);        \
  }
DEALLOCATORS
#undef DEALLOCATOR

static int intercept_munmap(void* start, size_t length)
{
  bool is_retained = false;
  if (!global_lock_is_held) {
    global_lock_acquire();
    struct rank* rank = threads_get_current_rank();
    if (rank != nullptr && operations_has_buffers(rank)) {
      size_t page_aligned_length = (length + (size_t)getpagesize() - 1) & -(size_t)getpagesize();
      struct call_context context;
      call_context_init(&context, rank, deallocators.munmap_row.root, THIS_FRAME);
      is_retained = operations_defer_free(&context, &(struct deallocation){(uintptr_t)start,
                                                                           page_aligned_length,
                                                                           deallocators.munmap_row.original,
                                                                           {(machine_word)start, length}});
    }
    global_lock_release();
  }
  return is_retained ? 0 : ((int (*)(void*, size_t))deallocators.munmap_row.original)(start, length);
}

/* SimGrid frees blocks whose ownership the program has transferred to it. */
static void free_for_simgrid(void* start)
{
  struct heap_block record;
  if (start != nullptr && !global_lock_is_held) {
    global_lock_acquire();
    if (heap_blocks_remove_block((uintptr_t)start, &record))
      heap_block_destroy(&record);
    global_lock_release();
  }
  ((void (*)(void*))deallocators.rows[DEALLOCATOR_free].original)(start);
}

/* The loader may bind the program's use of a template, such as std::vector<int>, to SimGrid's copy of it. So outside
 * the MPI calls and the simulator's own context, a delete in SimGrid's code may be the program's. */
static inline bool can_be_program_delete(void)
{
  if (actors_current_context == ranks.cached_context && ranks.cached_rank != nullptr &&
      ranks.cached_rank->current.context == nullptr)
    return true;
  return actors_current_context == nullptr || !ranks.are_tracked;
}

[[gnu::noinline]] static void delete_in_template(void* object)
{
  deallocate_block(DEALLOCATOR__ZdlPv, &deallocators.template_root, (machine_word)object, 0, 0, THIS_FRAME);
}

static void delete_for_simgrid(void* object)
{
  if (UNLIKELY(can_be_program_delete()))
    delete_in_template(object);
  else
    ((void (*)(void*))deallocators.rows[DEALLOCATOR__ZdlPv].original)(object);
}

void deallocators_add_hooks(GArray* hooks)
{
  struct hook deallocator_hooks[] = {
#define DEALLOCATOR(symbol, name, hook_for_simgrid, exempt_library_prefix)                                             \
  {#symbol,                                                                                                            \
   &deallocators.rows[DEALLOCATOR_##symbol].original,                                                                  \
   {(function)intercept_##symbol, (function)intercept_##symbol, hook_for_simgrid},                                     \
   exempt_library_prefix},
      DEALLOCATORS
#undef DEALLOCATOR
      {"munmap", &deallocators.munmap_row.original, {(function)intercept_munmap}}};
  g_array_append_vals(hooks, deallocator_hooks, G_N_ELEMENTS(deallocator_hooks));
#define DEALLOCATOR(symbol, name, ...) deallocators.rows[DEALLOCATOR_##symbol].root = stacks_add_root(name, #symbol);
  DEALLOCATORS
#undef DEALLOCATOR
  deallocators.template_root = stacks_add_simgrid_root("operator delete");
  deallocators.munmap_row.root = stacks_add_root("munmap", "munmap");
}
