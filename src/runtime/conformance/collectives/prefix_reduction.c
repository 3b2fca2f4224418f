#include "runtime/conformance/collectives/prefix_reduction.h"

/* A user function may yield, and another member may then combine the same input. So it works on a copy. */
static void combine_input(const struct prefix_reduction* reduction, int index)
{
  size_t byte_count = g_bytes_get_size(reduction->inputs[index]);
  void* prefix = g_memdup2(g_bytes_get_data(reduction->inputs[index], nullptr), byte_count);
  operator_apply_packed(reduction->op, reduction->type, g_bytes_get_data(reduction->inputs[index - 1], nullptr), prefix,
                        reduction->element_count);
  if (*reduction->combined_count != index) {
    g_free(prefix);
    return;
  }
  g_bytes_unref(reduction->inputs[index]);
  reduction->inputs[index] = g_bytes_new_take(prefix, byte_count);
  ++*reduction->combined_count;
}

static bool is_valid_input(const struct prefix_reduction* reduction, int index)
{
  return reduction->inputs[index] != nullptr &&
         (int64_t)g_bytes_get_size(reduction->inputs[index]) == reduction->element_count * reduction->type->size;
}

const void* prefix_reduction_get_prefix(const struct prefix_reduction* reduction, int input_count)
{
  if (!is_valid_input(reduction, 0))
    return nullptr;
  *reduction->combined_count = MAX(*reduction->combined_count, 1);
  while (*reduction->combined_count < input_count) {
    if (!is_valid_input(reduction, *reduction->combined_count))
      return nullptr;
    combine_input(reduction, *reduction->combined_count);
  }
  return g_bytes_get_data(reduction->inputs[input_count - 1], nullptr);
}
