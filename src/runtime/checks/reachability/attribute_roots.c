#include "runtime/checks/reachability/attribute_roots.h"

#include "runtime/objects/object.h"

GArray* attribute_roots_append_rank(int world_rank, GArray* roots)
{
  GArray* values = g_array_new(FALSE, FALSE, sizeof(uintptr_t));
  if (object_hooks.append_attribute_values != nullptr)
    object_hooks.append_attribute_values(world_rank, values);
  struct root root = {(uintptr_t)values->data, values->len * sizeof(uintptr_t), .kind = ROOT_UNNAMED};
  g_array_append_val(roots, root);
  return values;
}
