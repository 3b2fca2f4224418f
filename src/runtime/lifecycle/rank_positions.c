#include "runtime/lifecycle/rank_positions.h"

#include "runtime/checks/handles/handles.h"
#include "runtime/checks/operations/operation.h"
#include "runtime/checks/operations/operation_diagnostics.h"
#include "runtime/objects/datatype.h"
#include "runtime/simgrid/sim.h"
#include "runtime/stacktrace/fault_guard.h"

#include <inttypes.h>

struct position_collector {
  const struct termination_info* info;
  struct run_result* result;
  stack_id terminating_stack; /* from the code that terminated the run outwards */
  const struct call_context* terminating_call;
  struct rank* rank; /* the rank that is being processed */
};

static void capture_terminating_stack(void* context)
{
  struct position_collector* collector = context;
  const struct termination_info* info = collector->info;
  const struct call_context* outer = info->world_rank == NO_RANK
                                         ? nullptr
                                         : call_context_find_enclosing(&ranks.all[info->world_rank], info->registers);
  struct address_space_view view = {};
  collector->terminating_stack = stacks_capture_from_registers(&view, collector->terminating_stack, info->registers,
                                                               (const struct activation*)outer);
  g_free(view.bases);
}

/* Returns the operation that `call` starts, or the one at `index` among those that it waits for. May return nullptr. */
static const struct operation* get_call_operation(const struct call_context* call, int index)
{
  return call->awaited_count == 0 ? operation_find_in_progress(call)
                                  : handles_get_operation(call, call->awaited[index]);
}

/* Returns the receive that failed, or nullptr if it cannot be identified. */
static const struct operation* describe_mismatch(struct position_collector* collector, const struct call_context* call,
                                                 struct item* item)
{
  bool is_truncated = g_strcmp0(collector->info->error_class, "MPI_ERR_TRUNCATE") == 0;
  struct message_mismatch mismatch;
  for (int i = 0; i < MAX(call->awaited_count, 1); i++) {
    if (!operation_find_mismatch(get_call_operation(call, i), is_truncated, &mismatch))
      continue;
    item->related[RELATION_MATCHING_SEND] = traces_get(mismatch.send_stack);
    if (is_truncated)
      collector->result->base.reason =
          g_strdup_printf("the message from rank %d has %" PRId64 " bytes, but the receive has a capacity of %" PRId64,
                          mismatch.sender_world_rank, mismatch.sent->byte_count, mismatch.receive->byte_count);
    else
      collector->result->base.reason =
          g_strdup_printf("Mismatched datatypes : sending %s and receiving %s",
                          datatype_from_handle((MPI_Datatype)mismatch.sent->basic_type)->name,
                          datatype_from_handle((MPI_Datatype)mismatch.receive->basic_type)->name);
    return get_call_operation(call, i);
  }
  return nullptr;
}

static void record_rank_position(void* context)
{
  struct position_collector* collector = context;
  struct rank* rank = collector->rank;
  const struct call_context* call = call_context_get_suspended(rank);
  if (call == nullptr)
    return;
  stack_id stack = stacks_capture(&rank->view, call->root, &call->activation);
  bool is_terminating_rank = rank->world_rank == collector->info->world_rank;
  /* The terminating code may be a callback or a thread, or may have left the call by an exception. */
  if (is_terminating_rank && stacks_has_application_frame(collector->terminating_stack) &&
      !stacks_has_same_innermost_frame(stack, collector->terminating_stack))
    return;

  struct item item = {.rank = rank->world_rank, .time = sim_get_clock()};
  if (is_terminating_rank)
    collector->terminating_call = call;
  const struct operation* failed =
      is_terminating_rank && collector->info->is_failed_receive ? describe_mismatch(collector, call, &item) : nullptr;
  const struct operation* single_operation = call->awaited_count <= 1 ? get_call_operation(call, 0) : nullptr;
  operation_describe(failed != nullptr ? failed : single_operation, &item);
  struct rank_position* position =
      rank_position_list_add_rank(collector->result->base.positions, traces_get(stack), &item);
  if (position->ranks->len == 1 && !collector->info->is_failed_receive)
    operation_find_near_miss(single_operation, &position->first);
}

const struct call_context* rank_positions_report(const struct termination_info* info,
                                                 bool (*has_left_main)(int world_rank), struct run_result* result)
{
  struct position_collector collector = {info, result, stacks_add_simgrid_root("")};
  if (!termination_is_normal(info)) {
    fault_guard_run_callback(capture_terminating_stack, &collector);
    bool in_application = stacks_has_application_frame(collector.terminating_stack);
    /* A failure in SimGrid's own code may be on behalf of any rank. */
    bool lists_all_ranks = info->reason == TERMINATION_DEADLOCK || info->reason == TERMINATION_INTERRUPT ||
                           (info->world_rank == NO_RANK && !in_application);
    for (collector.rank = ranks.all; collector.rank < ranks.all + ranks.count; collector.rank++) {
      if (!has_left_main(collector.rank->world_rank) &&
          (lists_all_ranks || collector.rank->world_rank == info->world_rank))
        fault_guard_run_callback(record_rank_position, &collector);
    }
    struct item item = {.rank = MAX(info->world_rank, 0), .time = sim_get_clock()};
    if (collector.terminating_call == nullptr && (in_application || info->world_rank != NO_RANK))
      rank_position_list_add_rank(result->base.positions, traces_get(collector.terminating_stack), &item);
  }
  traces_symbolize_pending();
  rank_position_list_join_and_sort(result->base.positions);
  return collector.terminating_call;
}
