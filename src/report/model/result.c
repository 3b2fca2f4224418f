#include "report/model/result.h"

const char* const termination_kind_names[END_COUNT] = {"finalized", "no-finalize", "deadlock",
                                                       "abort",     "crash",       "interrupted"};

struct adopted_allocation {
  void* allocation;
  GDestroyNotify destroy;
};

void result_init(struct result* result)
{
  *result = (struct result){.unsupported_calls = g_ptr_array_new(),
                            .positions = g_ptr_array_new_with_free_func(rank_position_free),
                            .dependencies = g_array_new(FALSE, FALSE, sizeof(struct wait_dependency)),
                            .findings = g_ptr_array_new_with_free_func(finding_free),
                            .suppressed_findings = g_ptr_array_new_with_free_func(finding_free),
                            .rules = g_ptr_array_new(),
                            .limit_violations = g_ptr_array_new(),
                            .remarks = g_ptr_array_new(),
                            .adopted = g_array_new(FALSE, FALSE, sizeof(struct adopted_allocation))};
}

void result_destroy(struct result* result)
{
  g_ptr_array_unref(result->unsupported_calls);
  g_ptr_array_unref(result->positions);
  g_array_unref(result->dependencies);
  g_ptr_array_unref(result->findings);
  g_ptr_array_unref(result->suppressed_findings);
  g_ptr_array_unref(result->rules);
  g_ptr_array_unref(result->limit_violations);
  g_ptr_array_unref(result->remarks);
  for (guint i = 0; i < result->adopted->len; i++) {
    struct adopted_allocation entry = g_array_index(result->adopted, struct adopted_allocation, i);
    entry.destroy(entry.allocation);
  }
  g_array_unref(result->adopted);
}

void* result_adopt_allocation(struct result* result, void* allocation, GDestroyNotify destroy)
{
  struct adopted_allocation entry = {allocation, destroy};
  if (allocation != nullptr)
    g_array_append_val(result->adopted, entry);
  return allocation;
}

uint64_t result_get_suppressed_count(const struct result* result)
{
  uint64_t count = result->unlisted_suppressed_count;
  for (guint i = 0; i < result->suppressed_findings->len; i++)
    count += ((const struct finding*)result->suppressed_findings->pdata[i])->count;
  return count;
}

bool result_is_unchecked(const struct result* result)
{
  return !result->is_mpi_initialized && !termination_kind_is_abnormal(result->end) && result->findings->len == 0;
}

bool result_has_failed_termination(const struct result* result)
{
  return result->end != END_FINALIZED && !result_is_unchecked(result);
}

bool result_is_failure(const struct result* result)
{
  return result->findings->len != 0 || result_has_failed_termination(result) || result->exit_status != 0;
}
