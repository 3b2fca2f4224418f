#include "runtime/conformance/io/file_view.h"

#include "runtime/conformance/datatypes/external32.h"
#include "runtime/conformance/datatypes/packing.h"
#include "runtime/conformance/io/file_error.h"

#include <inttypes.h>
#include <stdckdint.h>

int64_t file_view_get_stored_size(const struct file_view* view, const struct datatype* type)
{
  return view->representation == REPRESENTATION_EXTERNAL32 ? external32_get_size(type) : type->size;
}

struct datatype* file_view_create_stored_type(const struct file_view* view, struct datatype* type)
{
  return view->representation == REPRESENTATION_EXTERNAL32 ? external32_create_file_type(type) : object_ref(type);
}

struct file_view file_view_create(int64_t displacement, struct datatype* element_type, struct datatype* file_type,
                                  enum data_representation representation)
{
  struct file_view view = {displacement, object_ref(element_type), object_ref(file_type),
                           .representation = representation};
  view.stored_type = file_view_create_stored_type(&view, file_type);
  view.element_size = MAX(file_view_get_stored_size(&view, element_type), 1);
  return view;
}

void file_view_destroy(struct file_view* view)
{
  object_unref(view->element_type);
  object_unref(view->file_type);
  object_unref(view->stored_type);
  *view = (struct file_view){};
}

/* Whether the blocks of `type`, and the elements of each block, follow each other. */
static bool are_blocks_ordered(const struct datatype* type, bool allows_overlap)
{
  int64_t block_count = type->blocks.list != nullptr ? type->blocks.count : MIN(type->blocks.count, 2);
  int64_t min_start = INT64_MIN;
  for (int64_t index = 0; index < block_count; index++) {
    struct type_block block = datatype_get_block(type, index);
    int64_t last_index = block.size / block.element->size - 1;
    int64_t min_distance = allows_overlap ? 0 : block.element->true_extent;
    if (block.start < min_start || (last_index > 0 && block.element->extent < min_distance))
      return false;
    min_start = allows_overlap ? block.start : block.start + last_index * block.element->extent + min_distance;
  }
  return true;
}

/* Visits each type that `root` is built from once, so the time does not depend on any count. */
static bool is_type_ordered(struct datatype* root, bool allows_overlap)
{
  if (root->is_contiguous)
    return true;
  g_autoptr(GHashTable) visited = g_hash_table_new(nullptr, nullptr);
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  g_ptr_array_add(pending, root);
  while (pending->len != 0) {
    const struct datatype* type = g_ptr_array_steal_index(pending, pending->len - 1);
    if (!are_blocks_ordered(type, allows_overlap))
      return false;
    for (int64_t index = 0; index < type->blocks.count; index++) {
      struct datatype* element = datatype_get_block(type, index).element;
      if (!element->is_contiguous && g_hash_table_add(visited, element))
        g_ptr_array_add(pending, element);
      if (element == type->blocks.element) /* all blocks have it */
        break;
    }
  }
  return true;
}

static bool check_type_order(struct datatype* type, const char* parameter_name, bool is_writable, GError** error)
{
  bool is_ordered = type->size == 0 || (type->true_lower_bound >= 0 && is_type_ordered(type, !is_writable));
  if (!is_ordered)
    g_set_error(error, FILE_ERROR, MPI_ERR_IO, "%s has displacements that are negative or decrease%s", parameter_name,
                is_writable ? ", or blocks that overlap" : "");
  return is_ordered;
}

bool file_view_check_types(const struct file_view* view, bool is_writable, GError** error)
{
  if (view->element_type->size != 0 && view->file_type->size % view->element_type->size != 0) {
    g_set_error(error, FILE_ERROR, MPI_ERR_ARG,
                "the size of filetype, %" PRId64 " bytes, is no multiple of the size of etype, %" PRId64,
                view->file_type->size, view->element_type->size);
    return false;
  }
  return check_type_order(view->element_type, "etype", is_writable, error) &&
         check_type_order(view->file_type, "filetype", is_writable, error);
}

bool file_view_convert_offset(const struct file_view* view, int64_t element_count, int64_t* view_offset, GError** error)
{
  bool overflows = ckd_mul(view_offset, element_count, view->element_size);
  if (overflows)
    g_set_error(error, FILE_ERROR, MPI_ERR_ARG, "offset is too large: %" PRId64, element_count);
  return !overflows;
}

static bool is_range_representable(const struct file_view* view, int64_t view_offset, int64_t byte_count)
{
  const struct datatype* type = view->stored_type;
  int64_t end = 0;
  if (ckd_add(&end, view_offset, byte_count))
    return false;
  int64_t last_tile = type->size == 0 || end == 0 ? 0 : (end - 1) / type->size;
  int64_t start = 0;
  return !ckd_mul(&start, last_tile, type->extent) && !ckd_add(&start, start, view->displacement) &&
         !ckd_add(&start, start, type->true_lower_bound) && start >= 0 && !ckd_add(&end, start, type->true_extent);
}

bool file_view_check_range(const struct file_view* view, int64_t view_offset, int64_t byte_count, GError** error)
{
  bool is_representable = is_range_representable(view, view_offset, byte_count);
  if (!is_representable)
    g_set_error(error, FILE_ERROR, MPI_ERR_ARG, "%" PRId64 " bytes at the offset %" PRId64 " lie outside any file",
                byte_count, view_offset / view->element_size);
  return is_representable;
}

static bool store_displacement(void* context, int64_t displacement, [[maybe_unused]] int64_t length)
{
  *(int64_t*)context = displacement;
  return false;
}

int64_t file_view_get_displacement(const struct file_view* view, int64_t view_offset)
{
  int64_t displacement = 0;
  if (view->stored_type->size != 0)
    packing_visit_runs(view->stored_type, view_offset, 1, store_displacement, &displacement);
  return view->displacement + displacement;
}

int64_t file_view_find_end(const struct file_view* view, int64_t file_size, int64_t unit)
{
  const struct datatype* type = view->stored_type;
  if (type->size == 0)
    return 0;
  /* A filetype without a positive extent can only be used once. */
  int64_t low = 0;
  int64_t high = (type->extent > 0 ? INT64_MAX : type->size) / unit;
  while (low < high) {
    int64_t middle = low + (high - low) / 2;
    if (is_range_representable(view, middle * unit, 1) && file_view_get_displacement(view, middle * unit) < file_size)
      low = middle + 1;
    else
      high = middle;
  }
  return low * unit;
}
