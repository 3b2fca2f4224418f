#include "runtime/fortran/section_types.h"

#include "runtime/conformance/datatypes/packing.h"
#include "runtime/objects/datatype_builder.h"
#include "runtime/objects/datatype_cursor.h"

#include <glib.h>
#include <stdckdint.h>

enum { MAX_RANK = 15 };

/* A section as nested repetitions of its longest run of consecutive bytes, innermost first. */
struct shape {
  int64_t run_size;
  int level_count;
  struct level {
    int64_t count;
    int64_t stride;
  } levels[MAX_RANK];
};

/* The arguments of a struct type, and the array of datatype elements that is being added to them. */
struct block_arrays {
  GArray* lengths;
  GArray* displacements;
  GPtrArray* elements;
  const struct shape* shape;
  struct datatype* basic_type;
  int64_t origin;
};

static struct shape get_shape(const struct array_descriptor* section)
{
  struct shape shape = {(int64_t)section->element_size};
  for (int i = 0; i < section->rank; i++) {
    struct level level = {array_dimension_get_extent(section->dimensions[i]),
                          array_descriptor_get_byte_stride(section, i)};
    if (shape.level_count == 0 && level.stride == shape.run_size)
      shape.run_size *= level.count;
    else if (level.count != 1)
      shape.levels[shape.level_count++] = level;
  }
  return shape;
}

static int64_t map_displacement(const struct shape* shape, int64_t contiguous_displacement)
{
  int64_t displacement = contiguous_displacement % shape->run_size;
  int64_t index = contiguous_displacement / shape->run_size;
  for (const struct level* level = shape->levels; level < shape->levels + shape->level_count - 1; level++) {
    displacement += index % level->count * level->stride;
    index /= level->count;
  }
  /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): a section with gaps has at least one level */
  return displacement + index * shape->levels[shape->level_count - 1].stride;
}

static struct datatype* create_array(struct datatype* element, int64_t length)
{
  return datatype_create_strided(element, (struct strided_blocks){.length = length, .count = 1});
}

static struct datatype* create_vector(struct datatype* element, int64_t count, int64_t stride)
{
  return datatype_create_strided(element, (struct strided_blocks){.length = 1, .count = count, .stride = stride});
}

/* Returns the type of the first `size` bytes: as many whole elements of each level as fit, outermost first, and then a
 * part of one run. The size of `unit` must divide `size` and the size of a run. */
static struct datatype* create_prefix(const struct shape* shape, struct datatype* unit, int64_t size)
{
  struct datatype* elements[MAX_RANK] = {create_array(unit, shape->run_size / unit->size)};
  for (int i = 1; i < shape->level_count; i++)
    elements[i] = create_vector(elements[i - 1], shape->levels[i - 1].count, shape->levels[i - 1].stride);

  struct datatype* parts[MAX_RANK + 1];
  MPI_Aint displacements[MAX_RANK + 1];
  int part_count = 0;
  int64_t offset = 0;
  for (int i = shape->level_count - 1; offset < size; i--) {
    int64_t count = (size - offset) / (i >= 0 ? elements[i] : unit)->size;
    if (count == 0)
      continue;
    parts[part_count] = i >= 0 ? create_vector(elements[i], count, shape->levels[i].stride) : create_array(unit, count);
    if (parts[part_count] == nullptr)
      break;
    displacements[part_count] = map_displacement(shape, offset);
    offset += parts[part_count++]->size;
  }

  const struct block_list list = {part_count, .length = 1, .byte_displacements = displacements, .elements = parts};
  struct datatype* prefix = nullptr;
  if (offset == size)
    prefix = part_count == 1 ? object_ref(parts[0]) : datatype_create_listed(&list);
  for (int i = 0; i < part_count; i++)
    object_unref(parts[i]);
  for (int i = 0; i < shape->level_count; i++)
    object_unref(elements[i]);
  return prefix;
}

/* A basic element that straddles a gap of the section becomes bytes. */
static bool append_run(void* context, int64_t displacement, int64_t length)
{
  struct block_arrays* arrays = context;
  int64_t run_size = arrays->shape->run_size;
  for (int64_t start = arrays->origin + displacement, end = start + length, size = 0; start < end; start += size) {
    size = MIN(MIN(end - start, run_size - start % run_size), 1 << 30);
    struct datatype* element =
        size % arrays->basic_type->size == 0 ? arrays->basic_type : datatype_from_handle(MPI_BYTE);
    g_array_append_vals(arrays->lengths, (int[]){(int)(size / element->size)}, 1);
    g_array_append_vals(arrays->displacements, (MPI_Aint[]){map_displacement(arrays->shape, start)}, 1);
    g_ptr_array_add(arrays->elements, element);
  }
  return true;
}

static struct datatype* create_run_list(const struct shape* shape, const struct datatype* type, int64_t size)
{
  g_autoptr(GArray) lengths = g_array_new(FALSE, FALSE, sizeof(int));
  g_autoptr(GArray) displacements = g_array_new(FALSE, FALSE, sizeof(MPI_Aint));
  g_autoptr(GPtrArray) elements = g_ptr_array_new();
  struct type_cursor cursor;
  type_cursor_init(&cursor, type, 0, size, LEAF_UNIFORM);
  for (struct type_block leaves; type_cursor_advance(&cursor, &leaves);) {
    struct block_arrays arrays = {lengths,
                                  displacements,
                                  elements,
                                  shape,
                                  leaves.element->uniform_element,
                                  leaves.start - leaves.element->true_lower_bound};
    packing_visit_runs(leaves.element, 0, leaves.size, append_run, &arrays);
  }
  type_cursor_destroy(&cursor);
  return datatype_create_listed(&(struct block_list){(int)elements->len, (void*)lengths->data,
                                                     .byte_displacements = (void*)displacements->data,
                                                     .elements = (struct datatype**)elements->pdata});
}

/* Returns a type of which both `type` and a run of `shape` are arrays, or nullptr. */
static struct datatype* find_unit(const struct shape* shape, struct datatype* type)
{
  if (!type->is_dense || type->true_lower_bound != 0)
    return nullptr;
  struct datatype* unit = shape->run_size % type->size == 0 ? type : type->uniform_element;
  return unit != nullptr && unit->is_dense && shape->run_size % unit->size == 0 ? unit : nullptr;
}

struct datatype* section_types_create_type(const struct array_descriptor* section, int64_t count, struct datatype* type)
{
  int64_t size = 0;
  if (ckd_mul(&size, count, type->size) || size == 0)
    return nullptr;
  struct shape shape = get_shape(section);
  struct datatype* unit = find_unit(&shape, type);
  struct datatype* result = unit != nullptr ? create_prefix(&shape, unit, size) : create_run_list(&shape, type, size);
  if (result != nullptr) {
    result->is_committed = true;
    result->has_addresses = false; /* all its bytes must lie in one array */
  }
  return result;
}
