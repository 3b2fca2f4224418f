#include "runtime/intercept/check_stage.h"

#include "common/branch_hints.h"
#include "runtime/checks/operations/operations.h"
#include "runtime/simgrid/computation_timer.h"
#include "runtime/simgrid/log.h"
#include "runtime/state/global_lock.h"

static constexpr int COLD_CALL_COUNT = 1000;

struct check_stage check_stage;

static void free_request_arrays(void* element)
{
  struct request_storage* storage = element;
  g_free(storage->requests);
  g_free(storage->statuses);
}

void check_stage_init(int rank_count)
{
  check_stage = (struct check_stage){.cold_call_count = COLD_CALL_COUNT,
                                     .request_storages = g_ptr_array_new_with_free_func(free_request_arrays),
                                     .attached_buffers = g_new0(struct operation*, rank_count)};
}

void check_stage_destroy(void)
{
  g_ptr_array_unref(check_stage.request_storages);
  object_pool_destroy(&check_stage.request_storage_pool);
  byte_set_clear(&check_stage.target_bytes);
  g_free(check_stage.attached_buffers);
  check_stage = (struct check_stage){};
}

static void acquire_lock(const struct call* call)
{
  global_lock_acquire();
  if (UNLIKELY(call->is_cold))
    computation_timer_pause();
}

HOT_PATH void check_stage_suspend_call(const struct call* call)
{
  if (UNLIKELY(call->is_cold))
    computation_timer_resume();
  global_lock_release();
}

HOT_PATH void check_stage_resume_call(const struct call* call)
{
  acquire_lock(call);
}

HOT_PATH void check_stage_end_call(const struct call* call)
{
  call_context_end(&call->context);
  ranks_cache_current(call->context.rank);
  check_stage_suspend_call(call);
}

static void init_call(struct call* call, const struct call_row* row, enum binding binding)
{
  call->row = row;
  call->binding = binding;
  call->operation = nullptr;
  call->created = 0;
  call->slots[0] = 0;
  call->arguments[0] = 0;
  call_context_make_current(&call->context);
}

/* While calls are traced they all stay cold, so the fast path needs no test for the trace. */
[[gnu::noinline]] static void record_cold_call(const struct rank* rank, const struct call_row* row)
{
  if (log_is_call_trace_enabled())
    log_print_call(rank->world_rank, call_table_get_profiling_name(row->id) + 1);
  else
    check_stage.cold_call_count--;
}

HOT_PATH static bool begin_call_slow_path(struct call* call, const struct call_row* row, const uintptr_t* frame,
                                          enum binding binding)
{
  struct rank* rank = ranks_get_current();
  if (rank == nullptr)
    return false;
  call->is_cold = check_stage.cold_call_count > 0;
  acquire_lock(call);
  if (UNLIKELY(call->is_cold))
    record_cold_call(rank, row);
  call_context_init(&call->context, rank, row->root, frame);
  init_call(call, row, binding);
  operations_check_frames(&call->context);
  return true;
}

/* The fast path calls no function, and therefore saves no register. */
HOT_PATH bool check_stage_begin_call(struct call* call, const struct call_row* row, const uintptr_t* frame,
                                     enum binding binding)
{
  struct rank* rank = ranks_get_cached_current();
  if (UNLIKELY(rank == nullptr) || UNLIKELY(check_stage.cold_call_count > 0) ||
      UNLIKELY(rank->current.context != nullptr) || UNLIKELY(!__libc_single_threaded) ||
      UNLIKELY(operations_has_local_buffers(rank)))
    return begin_call_slow_path(call, row, frame, binding);
  global_lock_acquire_single_threaded();
  call->is_cold = false;
  call_context_init_nested(&call->context, rank, row->root, frame, nullptr);
  init_call(call, row, binding);
  return true;
}

void check_stage_register_rank(void)
{
  global_lock_acquire();
  computation_timer_pause();
  ranks_register_instance();
  computation_timer_resume();
  global_lock_release();
}
