#include "runtime/checks/rma/target_ranges.h"

#include <stdckdint.h>

/* The blocks of one datatype may lie in separate regions of a dynamic window. */
static bool is_each_block_exposed(const struct window_member* member, int64_t offset, const struct byte_set* bytes)
{
  BYTE_SET_FOR_EACH (cursor, bytes) {
    for (int64_t block = 0; block < cursor.range.count; block++) {
      int64_t start = cursor.range.start + block * cursor.range.stride;
      if (!window_member_exposes_range(member, offset, (struct address_range){start, start + cursor.range.length}))
        return false;
    }
  }
  return true;
}

[[gnu::noinline]] static void report_overrun(struct call_context* context, const struct window_member* member,
                                             int target_comm_rank, int64_t start, int64_t byte_count)
{
  bool is_dynamic = member->attached_regions != nullptr;
  struct address_range region = window_member_find_region(member, start);
  g_autofree char* name =
      g_strdup_printf("%s of target %d", is_dynamic ? "attached memory" : "window", target_comm_rank);
  struct item item = call_context_create_item(context);
  item.type = ITEM_OVERRUN;
  item.overrun = (struct overrun_item){{(uintptr_t)region.start, g_intern_string(name)},
                                       (uint64_t)(region.end - region.start),
                                       start - region.start,
                                       (uint64_t)byte_count};
  item.related[RELATION_CREATED] = traces_get(member->creation_stack);
  item.fix = is_dynamic ? "pass an address that the target has attached with MPI_Win_attach and not yet detached"
                        : "count the displacement in the target's displacement units, or make its window larger";
  run_state_add_and_print_finding(KIND_BUFFER_OVERRUN, call_context_get_stack(context), &item);
}

bool target_ranges_check_access(const struct window_group* group, struct call_context* context, int target_comm_rank,
                                int64_t displacement, const struct byte_set* bytes)
{
  if (bytes->count == 0)
    return true;
  const struct window_member* member = &group->members[target_comm_rank];
  struct byte_set_metrics span = byte_set_measure(bytes);
  int64_t offset = 0;
  int64_t start = 0;
  if (ckd_mul(&offset, displacement, member->displacement_unit) || ckd_add(&start, offset, span.start))
    start = displacement < 0 ? INT64_MIN : INT64_MAX;
  else if (window_member_exposes_range(member, offset, (struct address_range){span.start, span.end}) ||
           (member->attached_regions != nullptr && is_each_block_exposed(member, offset, bytes)))
    return true;
  report_overrun(context, member, target_comm_rank, start, span.end - span.start);
  return false;
}
