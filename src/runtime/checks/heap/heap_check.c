#include "runtime/checks/heap/heap_check.h"

#include "runtime/checks/heap/heap_reachability.h"
#include "runtime/checks/reachability/static_roots.h"
#include "runtime/simgrid/sim.h"
#include "runtime/state/heap_blocks.h"
#include "runtime/state/shared_statics.h"

static struct heap_check {
  struct heap_usage usage;
  stack_id largest_stack; /* of the first allocation of `usage.largest` bytes */
} heap_check;

void heap_check_init(void)
{
  heap_check = (struct heap_check){};
}

static void update_usage(stack_id stack, size_t size, bool is_folded)
{
  if (is_folded) {
    heap_check.usage.folded_bytes += size;
    heap_check.usage.folded_calls++;
    return;
  }
  heap_check.usage.bytes += size;
  heap_check.usage.calls++;
  if (size > heap_check.usage.largest) {
    heap_check.usage.largest = size;
    heap_check.largest_stack = stack;
    heap_check.usage.largest_calls = 0;
  }
  heap_check.usage.largest_calls += size == heap_check.usage.largest && stack == heap_check.largest_stack;
}

void heap_check_record_allocation(struct call_context* context, void* start, size_t size, bool is_folded)
{
  struct stack_tail* tail = nullptr;
  stack_id stack = size > heap_check.usage.largest
                       ? call_context_get_stack(context)
                       : stacks_capture_bounded(&context->rank->view, context->root, &context->activation, &tail);
  struct heap_block* block = heap_blocks_add_block((uintptr_t)start);
  *block = (struct heap_block){
      (uintptr_t)start, size, .tail = tail, .stack = stack, .owner = (uint32_t)context->rank->world_rank,
      .kind = KIND_HEAP};
  if (!stacks_is_called_from_application(stack))
    return;
  update_usage(stack, size, is_folded);
  if (UNLIKELY(actors_current_context == nullptr))
    static_roots_register_thread(context->rank->world_rank,
                                 processor_get_caller_registers(context->activation.frame).pc);
  if (context->rank->disable_depth > 0)
    return;
  block->is_leak_checked = true;
  block->serial = ++this_run.serial;
  block->time = (float)sim_get_clock();
}

/* If the program links the C++ or Fortran runtime statically, the runtime's internal blocks appear as the program's. */
static bool is_free_required(stack_id stack)
{
  const struct trace* trace = traces_get(stack);
  traces_symbolize_pending();
  return !trace->is_runtime_internal && !shared_statics_try_exempt_stack(stack);
}

struct report_context {
  struct run_result* result;
  rank_predicate* is_checked;
};

static void report_block(const struct heap_block* block, void* context)
{
  const struct report_context* report = context;
  if (!block->is_leak_checked)
    return;
  struct item item = {(int)block->owner, block->serial, block->time, ITEM_SIZED,
                      .sized = {{block->start}, block->size}};
  if (!report->is_checked(item.rank)) {
    report->result->unchecked_counts[KIND_HEAP]++;
    return;
  }
  stack_id stack = heap_block_get_stack(block);
  if (!is_free_required(stack))
    return;
  heap_reachability_annotate_item(stack, &item);
  if (item.reachability == REACHABILITY_REACHABLE && this_run.options.heap == HEAP_SCOPE_LOST) {
    heap_check.usage.unlisted_blocks++;
    heap_check.usage.unlisted_bytes += block->size;
  } else {
    run_state_add_finding(KIND_HEAP, stack, &item, 1);
  }
}

void heap_check_report(struct run_result* result, rank_predicate* is_checked)
{
  if (this_run.options.heap == HEAP_SCOPE_NONE)
    return;
  heap_reachability_complete_scans(is_checked);
  heap_blocks_visit_all(report_block, &(struct report_context){result, is_checked});
  heap_check.usage.largest_trace = traces_get(heap_check.largest_stack);
  result->heap = &heap_check.usage;
  heap_reachability_destroy();
}
