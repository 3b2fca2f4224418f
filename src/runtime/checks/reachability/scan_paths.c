#include "runtime/checks/reachability/scan_paths.h"

#include "runtime/symbols/static_index.h"
#include "runtime/symbols/symbol_names.h"

static bool is_in_root(const struct memory_scan* scan, struct scan_location location)
{
  return location.range_index < scan->roots->len;
}

static struct root* get_root(const struct memory_scan* scan, struct scan_location location)
{
  return &g_array_index(scan->roots, struct root, location.range_index);
}

static struct access_path begin_static_path(const struct root* root, Dwarf_Addr address, GString* expression)
{
  struct binary* binary = binary_get(root->object);
  const struct static_entry* entry = static_index_find_floor(binary, address, root->kind == ROOT_THREAD_LOCALS);
  Dwarf_Die variable = entry != nullptr ? entry->die : (Dwarf_Die){};
  if (entry != nullptr && address - entry->start < access_path_get_variable_size(&variable))
    return access_path_begin(&variable, address - entry->start, expression);
  const struct symbol* symbol = root->kind == ROOT_STATICS ? binary_find_static(binary, address) : nullptr;
  if (symbol != nullptr && expression != nullptr)
    g_string_append(expression, symbol_names_demangle_function(symbol->name));
  return (struct access_path){};
}

static struct access_path begin_path(const struct memory_scan* scan, struct scan_location location, GString* expression)
{
  struct root* root = get_root(scan, location);
  if (root->kind == ROOT_LOCAL)
    return access_path_begin(&root->variable, location.address - root->origin, expression);
  if (root->kind == ROOT_STATICS || root->kind == ROOT_THREAD_LOCALS)
    return begin_static_path(root, location.address - root->origin, expression);
  return (struct access_path){};
}

/* Extends `path`, which ends at the pointer to the range of `location`, to `location`. */
static void extend_path(const struct memory_scan* scan, struct access_path* path, struct scan_location location)
{
  struct scan_range range = memory_scan_get_range(scan, location.range_index);
  bool is_partial = is_in_root(scan, range.pointer) && get_root(scan, range.pointer)->is_partial;
  access_path_follow_pointer(path, (struct pointer_step){is_partial ? 0 : range.pointer.address,
                                                         *(const uintptr_t*)range.pointer.address,
                                                         range.start + range.size, location.address});
}

/* Without `expression`, it starts from the nearest pointer whose type is memoized, by the index of its target range. */
static struct access_path build_path(struct memory_scan* scan, struct scan_location location, GString* expression)
{
  if (scan->path_types == nullptr)
    scan->path_types = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
  g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof location);
  const struct access_path* memoized = nullptr;
  for (; memoized == nullptr && !is_in_root(scan, location);
       location = memory_scan_get_range(scan, location.range_index).pointer) {
    g_array_append_val(steps, location);
    if (expression == nullptr)
      memoized = g_hash_table_lookup(scan->path_types, GUINT_TO_POINTER(location.range_index));
  }
  struct access_path path = memoized != nullptr ? *memoized : begin_path(scan, location, expression);
  for (guint i = steps->len; i-- > 0 && (expression == nullptr || !path.is_expression_final);) {
    struct scan_location step = g_array_index(steps, struct scan_location, i);
    if (expression == nullptr && (memoized == nullptr || i != steps->len - 1))
      g_hash_table_insert(scan->path_types, GUINT_TO_POINTER(step.range_index), g_memdup2(&path, sizeof path));
    extend_path(scan, &path, step);
  }
  return path;
}

enum value_class scan_paths_get_value_class(struct memory_scan* scan, struct scan_location location)
{
  struct access_path path = build_path(scan, location, nullptr);
  return access_path_get_value_class(path);
}

bool scan_paths_is_floating_point_array(struct memory_scan* scan, guint range_index)
{
  struct access_path path = build_path(scan, memory_scan_get_range(scan, range_index).pointer, nullptr);
  return access_path_get_pointee_class(path) == VALUE_FLOATING_POINT;
}

const char* scan_paths_get_expression(struct memory_scan* scan, struct scan_location location)
{
  g_autoptr(GString) expression = g_string_new(nullptr);
  build_path(scan, location, expression);
  return expression->len != 0 ? g_intern_string(expression->str) : nullptr;
}
