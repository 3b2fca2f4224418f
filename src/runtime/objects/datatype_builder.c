#include "runtime/objects/datatype_builder.h"

#include <glib.h>

/* Holds any product of two counts and a size, so that overflow is checked only once. */
typedef __int128_t wide_int;

/* A marker takes precedence over the other entries of a type map. */
enum bound_origin { BOUND_NONE, BOUND_OF_ENTRY, BOUND_OF_MARKER };

struct bound {
  wide_int displacement;
  enum bound_origin origin;
};

/* The copies of one element type in a type map. */
struct copies {
  wide_int count;
  wide_int min_displacement;
  wide_int max_displacement;
};

struct builder {
  struct datatype* type;
  wide_int size;
  struct bound lower;
  struct bound upper;
  struct bound true_lower;
  struct bound true_upper;
};

static bool is_in_range(wide_int value)
{
  return value == (int64_t)value;
}

/* `direction` is -1 for a lower bound, and +1 for an upper bound. */
static void extend_bound(struct bound* bound, wide_int displacement, bool is_marker, int direction)
{
  enum bound_origin origin = is_marker ? BOUND_OF_MARKER : BOUND_OF_ENTRY;
  bool is_beyond = direction < 0 ? displacement < bound->displacement : displacement > bound->displacement;
  if (origin > bound->origin || (origin == bound->origin && is_beyond))
    *bound = (struct bound){displacement, origin};
}

static void add_data(struct builder* builder, const struct datatype* element, struct copies copies)
{
  struct datatype* type = builder->type;
  type->uniform_element =
      builder->size == 0 || type->uniform_element == element->uniform_element ? element->uniform_element : nullptr;
  builder->size += copies.count * element->size;
  /* These are at most the size, whose overflow rejects the type. */
  type->basic_count = (int64_t)(type->basic_count + copies.count * element->basic_count);
  type->external_size = (int64_t)(type->external_size + copies.count * element->external_size);
  type->alignment = MAX(type->alignment, element->alignment);
  type->depth = MAX(type->depth, element->depth + 1);
  extend_bound(&builder->true_lower, copies.min_displacement + element->true_lower_bound, false, -1);
  extend_bound(&builder->true_upper, copies.max_displacement + element->true_lower_bound + element->true_extent, false,
               +1);
}

static void add_copies(struct builder* builder, const struct datatype* element, struct copies copies)
{
  if (builder->size == 0 && element->uniform_element != nullptr)
    builder->type->uniform_element = element->uniform_element;
  if (copies.count == 0 || (element->size == 0 && !element->has_lower_marker && !element->has_upper_marker))
    return;
  builder->type->has_addresses |= element->has_addresses;
  extend_bound(&builder->lower, copies.min_displacement + element->lower_bound, element->has_lower_marker, -1);
  extend_bound(&builder->upper, copies.max_displacement + element->lower_bound + element->extent,
               element->has_upper_marker, +1);
  if (element->size != 0)
    add_data(builder, element, copies);
}

static struct copies measure_block(const struct datatype* element, wide_int displacement, int64_t length)
{
  wide_int span = (wide_int)(length - 1) * element->extent;
  return (struct copies){length, displacement + MIN(span, 0), displacement + MAX(span, 0)};
}

static void update_density(struct datatype* type)
{
  type->is_dense = type->size == 0 || (type->is_contiguous && type->extent == type->size);
}

/* Stores the size and the bounds. Returns false if one overflows. */
static bool store_bounds(const struct builder* builder)
{
  wide_int lower = builder->lower.displacement;
  wide_int upper = builder->upper.displacement;
  wide_int true_lower = builder->true_lower.displacement;
  wide_int true_upper = builder->true_upper.displacement;
  struct datatype* type = builder->type;
  type->size = (int64_t)builder->size;
  type->lower_bound = (int64_t)lower;
  type->extent = (int64_t)(upper - lower);
  type->true_lower_bound = (int64_t)true_lower;
  type->true_extent = (int64_t)(true_upper - true_lower);
  type->has_lower_marker = builder->lower.origin == BOUND_OF_MARKER;
  type->has_upper_marker = builder->upper.origin == BOUND_OF_MARKER;
  return is_in_range(builder->size) && is_in_range(lower) && is_in_range(upper) && is_in_range(upper - lower) &&
         is_in_range(true_lower) && is_in_range(true_upper) && is_in_range(true_upper - true_lower);
}

/* `blocks` counts bytes. */
static void set_strided_blocks(struct datatype* type, struct datatype* element, struct strided_blocks blocks)
{
  if (blocks.count == 1 && blocks.length == 1 && element->blocks.count != 0) {
    type->blocks = element->blocks;
    type->blocks.offset += blocks.start;
    type->depth = element->depth;
    type->is_flat = element->is_flat;
    type->is_contiguous = element->is_contiguous;
    return;
  }
  bool is_one_array = blocks.count == 1 || blocks.stride == (wide_int)blocks.length * element->extent;
  int64_t block_size = is_one_array ? type->size : blocks.length * element->size;
  type->blocks = (struct block_sequence){is_one_array ? 1 : blocks.count, blocks.start + element->true_lower_bound,
                                         element, .block_size = block_size, .stride = blocks.stride};
  type->is_flat = datatype_is_one_run(element, block_size);
  type->is_contiguous = type->is_flat && (is_one_array || blocks.stride == block_size);
}

struct datatype* datatype_create_strided(struct datatype* element, struct strided_blocks blocks)
{
  wide_int unit = blocks.in_elements ? element->extent : 1;
  wide_int start = blocks.start * unit;
  wide_int stride = blocks.count > 1 ? blocks.stride * unit : 0;
  wide_int span = (blocks.count - 1) * stride;
  struct copies block = measure_block(element, start, blocks.length);
  struct builder builder = {datatype_new()};
  add_copies(&builder, element,
             (struct copies){block.count * blocks.count, block.min_displacement + MIN(span, 0),
                             block.max_displacement + MAX(span, 0)});
  struct datatype* type = builder.type;
  if (!store_bounds(&builder)) {
    object_unref(type);
    return nullptr;
  }
  if (type->size != 0) {
    type->base = object_ref(element);
    type->has_addresses |= !blocks.in_elements && (start != 0 || blocks.count > 1);
    set_strided_blocks(type, element,
                       (struct strided_blocks){(int64_t)start, blocks.length, blocks.count, (int64_t)stride});
  }
  update_density(type);
  return type;
}

/* Appends a block that has data. Until store_bounds, `type` has the size of the blocks so far, and the start of the
 * first. */
static inline void append_block(struct datatype* type, struct type_block block)
{
  struct block_sequence* blocks = &type->blocks;
  type->is_flat &= datatype_is_one_run(block.element, block.size);
  if (blocks->count == 0)
    type->true_lower_bound = block.start;
  type->is_contiguous &= type->is_flat && block.start - (wide_int)type->size == type->true_lower_bound;
  type->size = (int64_t)((uint64_t)type->size + (uint64_t)block.size);
  blocks->list[blocks->count++] = (struct listed_block){block.element, block.start, type->size};
  if (blocks->element == nullptr)
    object_ref(block.element);
}

/* The blocks of an indexed type have one element type, so their copies are added at once. */
static void add_listed_blocks(struct builder* builder, const struct block_list* list)
{
  if (list->elements == nullptr && list->element == nullptr) /* a struct without members */
    return;
  struct copies all = {};
  for (int i = 0; i < list->count; i++) {
    int length = list->lengths != nullptr ? list->lengths[i] : list->length;
    if (length == 0)
      continue;
    struct datatype* element = list->elements != nullptr ? list->elements[i] : list->element;
    wide_int displacement = list->displacements != nullptr ? (wide_int)list->displacements[i] * element->extent
                                                           : list->byte_displacements[i];
    struct copies block = measure_block(element, displacement, length);
    if (list->elements != nullptr)
      add_copies(builder, element, block);
    else
      all = all.count == 0 ? block
                           : (struct copies){all.count + length, MIN(all.min_displacement, block.min_displacement),
                                             MAX(all.max_displacement, block.max_displacement)};
    builder->type->has_addresses |= list->displacements == nullptr && displacement != 0;
    if (element->size != 0)
      append_block(builder->type, (struct type_block){element, (int64_t)(displacement + element->true_lower_bound),
                                                      (int64_t)((wide_int)length * element->size)});
  }
  if (list->element != nullptr)
    add_copies(builder, list->element, all);
}

struct datatype* datatype_create_listed(const struct block_list* list)
{
  struct datatype* type = datatype_new();
  type->owns_list = true;
  type->blocks.list = g_new(struct listed_block, (size_t)list->count);
  if (list->element != nullptr)
    type->base = type->blocks.element = object_ref(list->element);
  struct builder builder = {type};
  add_listed_blocks(&builder, list);
  if (list->element == nullptr && builder.upper.origin == BOUND_OF_ENTRY)
    builder.upper.displacement += (builder.lower.displacement - builder.upper.displacement) & (type->alignment - 1);
  if (!store_bounds(&builder)) {
    object_unref(type);
    return nullptr;
  }
  update_density(type);
  return type;
}

struct datatype* datatype_set_bounds(struct datatype* type, int64_t lower_bound, int64_t extent)
{
  if (type == nullptr || !is_in_range((wide_int)lower_bound + extent)) {
    object_unref(type);
    return nullptr;
  }
  type->lower_bound = lower_bound;
  type->extent = extent;
  type->has_lower_marker = type->has_upper_marker = true;
  update_density(type);
  return type;
}
