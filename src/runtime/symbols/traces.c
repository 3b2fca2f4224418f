#include "runtime/symbols/traces.h"

#include "runtime/stacktrace/auxiliary_stack.h"
#include "runtime/symbols/symbolizer.h"
#include "runtime/symbols/trace_builder.h"

[[gnu::noinline]] const struct trace* traces_get(stack_id stack)
{
  if (stack == 0)
    return nullptr;
  struct trace* trace = g_hash_table_lookup(symbolizer.traces, GUINT_TO_POINTER(stack));
  if (trace == nullptr) {
    trace = g_new0(struct trace, 1);
    g_hash_table_insert(symbolizer.traces, GUINT_TO_POINTER(stack), trace);
    g_array_append_val(symbolizer.pending_stacks, stack);
  }
  return trace;
}

void traces_symbolize_pending(void)
{
  GArray* pending = symbolizer.pending_stacks;
  while (pending->len != 0) {
    stack_id stack = g_array_index(pending, stack_id, pending->len - 1);
    g_array_set_size(pending, pending->len - 1);
    trace_builder_symbolize_stack(stack, g_hash_table_lookup(symbolizer.traces, GUINT_TO_POINTER(stack)));
  }
}

static void symbolize_pending_traces([[maybe_unused]] void* context)
{
  traces_symbolize_pending();
}

const struct trace* traces_get_symbolized(stack_id stack)
{
  const struct trace* trace = traces_get(stack);
  if (symbolizer.pending_stacks->len != 0)
    auxiliary_stack_run_callback(symbolize_pending_traces, nullptr);
  return trace;
}

bool traces_has_same_source_location(stack_id first, stack_id second)
{
  if (first == second)
    return true;
  const struct trace* first_trace = traces_get(first);
  const struct trace* second_trace = traces_get_symbolized(second);
  if (first_trace->length == 0 || second_trace->length == 0 || first_trace->frames->file == nullptr)
    return stacks_has_same_innermost_frame(first, second);
  return first_trace->frames->file == second_trace->frames->file &&
         first_trace->frames->line == second_trace->frames->line;
}
