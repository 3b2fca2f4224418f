#include "runtime/checks/buffers/buffer_validation.h"

#include "common/branch_hints.h"
#include "runtime/checks/buffers/buffer_list.h"
#include "runtime/checks/buffers/pending_buffers.h"
#include "runtime/simgrid/sim.h"
#include "runtime/state/heap_blocks.h"

/* In folded memory all ranks write to the same pages. Each range is tested, since the ranges of one datatype may lie in
 * different allocations. */
static bool is_unfolded(const struct strided_range* range)
{
  return !sim_is_folded_memory((const void*)range->start) &&
         !sim_is_folded_memory((const void*)(range_get_end(range) - 1));
}

[[gnu::noinline]] static void remove_folded_ranges(struct interval* interval)
{
  byte_set_filter(&interval->bytes, is_unfolded);
  if (interval->bytes.count != 0)
    interval_measure(interval);
}

[[gnu::noinline]] static void report_overrun(struct call_context* context, struct item details)
{
  struct item item = call_context_create_item(context);
  item.type = details.type;
  item.overrun = details.overrun;
  item.related[RELATION_ALLOCATED] = details.related[RELATION_ALLOCATED];
  run_state_add_and_print_finding(KIND_BUFFER_OVERRUN, call_context_get_stack(context), &item);
}

/* Returns false if `buffer` needs no further check. `has_overrun` limits a call to one overrun finding. */
static bool check_bounds(struct call_context* context, struct buffer* buffer, bool outlives_call, bool* has_overrun)
{
  if (buffer->interval.bytes.count == 0)
    return false;
  interval_measure(&buffer->interval);
  struct item details;
  if (UNLIKELY(buffer_bounds_find_overrun(context, &buffer->interval, buffer->origin,
                                          outlives_call ? &buffer->stack_location : nullptr, &details))) {
    if (!*has_overrun)
      report_overrun(context, details);
    *has_overrun = true;
    return false;
  }
  if (UNLIKELY(heap_blocks.has_folded_blocks))
    remove_folded_ranges(&buffer->interval);
  return buffer->interval.bytes.count != 0;
}

/* An index compares two long lists of ranges faster than byte_set_has_overlap, and memoizes the result. */
[[gnu::noinline]] static bool has_common_byte(struct buffer* first, const struct buffer* second)
{
  struct interval_index* index = &pending_buffers.pair_index;
  interval_index_insert(index, &first->interval);
  bool has_overlap = pending_buffers_find_overlap(index, &second->interval) != nullptr;
  interval_index_erase(index, &first->interval);
  return has_overlap;
}

static void check_aliasing(struct call_context* context, struct buffer_list* list, const struct buffer* written)
{
  FOR_EACH_BUFFER (read, list) {
    read->is_overwritten = buffer_is_read(read) && read->interval.start < written->interval.footprint.end &&
                           written->interval.start < read->interval.footprint.end && has_common_byte(read, written);
    if (LIKELY(!read->is_overwritten || read->access == BUFFER_IS_COMPARED))
      continue;
    struct item item =
        call_context_create_described_item(context, "the call reads and writes the same bytes",
                                           "use separate buffers, or MPI_IN_PLACE or MPI_Sendrecv_replace");
    run_state_add_finding(KIND_BUFFER_OVERLAP, call_context_get_stack(context), &item, 1);
  }
}

void buffer_validation_check_list(struct call_context* context, struct buffer_list* list, bool outlives_call,
                                  const void* request)
{
  bool has_overrun = false;
  const struct buffer* written = nullptr;
  for (struct buffer** link = &list->first; *link != nullptr;) {
    struct buffer* buffer = *link;
    if (!check_bounds(context, buffer, outlives_call, &has_overrun)) {
      buffer_list_remove_buffer(link);
      continue;
    }
    buffer->shares_function_with_request =
        outlives_call && buffer->stack_location.inlined_variable != nullptr && request != nullptr &&
        buffer_bounds_is_in_same_inlined_function(context, &buffer->stack_location, request);
    written = buffer_is_written(buffer) ? buffer : written;
    link = &buffer->next;
  }
  if (written != nullptr && list->first->next != nullptr)
    check_aliasing(context, list, written);
}
