/* The checks of MPI_Alloc_mem and MPI_Free_mem. */
#include "runtime/checks/handles/handle_misuse.h"
#include "runtime/checks/operations/operations.h"
#include "runtime/intercept/call.h"
#include "runtime/intercept/observers.h"
#include "runtime/state/heap_blocks.h"

#include <stdlib.h>

static void end_allocation(struct call* call)
{
  const struct slot* reference = handle_table_get_slot(call->created);
  if (call->created != 0)
    *heap_blocks_add_block(reference->handle) =
        (struct heap_block){reference->handle, reference->bytes, .stack = reference->stack, .kind = KIND_MEMORY};
}

/* Reports MPI_Free_mem of a block that is not from MPI_Alloc_mem. The program no longer uses the block, so it is freed
 * if it is from malloc. */
static void report_invalid_free(struct call* call, uintptr_t start)
{
  struct heap_block block = {};
  bool is_known = heap_blocks_remove_block(start, &block);
  bool is_window_memory = is_known && block.kind == KIND_WINDOW;
  handle_misuse_report_invalid_free(
      &call->context, is_window_memory ? "the memory of a window" : "memory that is not from MPI_Alloc_mem",
      is_window_memory ? "leave it to MPI_Win_free" : "release it with the deallocator that matches its allocator",
      is_known ? heap_block_get_stack(&block) : 0);
  if (is_window_memory)
    *heap_blocks_add_block(start) = block;
  else if (is_known && !heap_blocks.has_folded_blocks &&
           !operations_defer_free(&call->context, &(struct deallocation){start, block.size, (function)free, {start}}))
    free((void*)start);
}

/* SMPI's MPI_Free_mem is skipped: it would only call free, which the quarantine does later. */
static void begin_free(struct call* call)
{
  uintptr_t start = (uintptr_t)call_get_pointer(call, P_FREE_MEMORY);
  if (call_is_skipped(call) || start == 0)
    return;
  call_skip_with_result(call, MPI_SUCCESS);
  struct heap_block block;
  if (call->released == 0)
    report_invalid_free(call, start);
  else if (!heap_blocks_remove_block(start, &block) ||
           !operations_defer_free(&call->context, &(struct deallocation){start, block.size}))
    handles_quarantine_object(start);
}

const struct observer observer_allocate_memory = {nullptr, end_allocation};
const struct observer observer_free_memory = {begin_free, nullptr};
