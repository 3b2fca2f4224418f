#include "runtime/objects/datatype_bytes.h"

#include "runtime/objects/datatype_cursor.h"

#include <glib.h>

/* NOLINTBEGIN(misc-no-recursion): only a repeated element recurses, so the size halves at each level */
static const struct byte_set* get_element_bytes(const struct datatype* type);

/* Adds `count` copies of `block` at `stride`. */
static void add_blocks(struct byte_set* set, struct type_block block, int64_t count, int64_t stride)
{
  const struct datatype* element = block.element;
  if (LIKELY(datatype_is_one_run(element, block.size))) {
    byte_set_add(set, (struct strided_range){block.start, block.size, stride, count});
    return;
  }
  const struct byte_set* element_bytes = get_element_bytes(element);
  int64_t origin = block.start - element->true_lower_bound;
  int64_t length = block.size / element->size;
  set->is_truncated |= element_bytes->is_truncated;
  if (count == 1) {
    byte_set_add_repeated(set, element_bytes, origin, length, element->extent);
    return;
  }
  struct byte_set block_bytes = {};
  byte_set_reset(&block_bytes);
  byte_set_add_repeated(&block_bytes, element_bytes, 0, length, element->extent);
  byte_set_add_repeated(set, &block_bytes, origin, count, stride);
  set->is_truncated |= block_bytes.is_truncated;
  byte_set_clear(&block_bytes);
}

/* Adds the blocks of the element of `frame` up to one that is a single element with gaps, which it returns. The size of
 * the result is 0 if there is none. */
static struct type_block add_blocks_of_frame(struct byte_set* set, struct cursor_frame* frame)
{
  const struct datatype* type = frame->array.element;
  while (frame->next_index < type->blocks.count && !set->is_truncated) {
    struct type_block block = datatype_get_block(type, frame->next_index);
    block.start += frame->array.start - type->true_lower_bound;
    int64_t count = type->blocks.list == nullptr ? type->blocks.count : 1;
    frame->next_index += count;
    if (count == 1 && block.size == block.element->size && !block.element->is_contiguous)
      return block;
    add_blocks(set, block, count, type->blocks.stride);
  }
  return (struct type_block){};
}

static void add_element(struct byte_set* set, const struct datatype* type)
{
  if (type->is_contiguous) {
    byte_set_add(set, (struct strided_range){type->true_lower_bound, type->size, 0, 1});
    return;
  }
  if (type->is_flat && type->blocks.list != nullptr)
    byte_set_reserve(set, (uint32_t)type->blocks.count);
  g_autofree struct cursor_frame* frames = g_new(struct cursor_frame, type->depth);
  frames[0] = (struct cursor_frame){{(struct datatype*)type, type->true_lower_bound}};
  for (uint32_t depth = 1; depth > 0;) {
    struct type_block nested = add_blocks_of_frame(set, &frames[depth - 1]);
    if (nested.size != 0)
      frames[depth++] = (struct cursor_frame){nested};
    else
      depth--;
  }
}

/* The result is empty if it is truncated. */
[[gnu::noinline]] static const struct byte_set* get_element_bytes(const struct datatype* type)
{
  if (type->bytes == nullptr) {
    struct byte_set* set = g_new0(struct byte_set, 1);
    byte_set_reset(set);
    add_element(set, type);
    if (set->is_truncated) {
      byte_set_clear(set);
      set->is_truncated = true;
    }
    ((struct datatype*)type)->bytes = set;
  }
  return type->bytes;
}
/* NOLINTEND(misc-no-recursion) */

void datatype_append_bytes(const struct datatype* type, struct byte_set* set, int64_t address, int64_t index,
                           int64_t count)
{
  if (type == nullptr)
    return;
  int64_t origin = address + index * type->extent;
  const struct block_sequence* blocks = &type->blocks;
  if (LIKELY(type->is_dense))
    byte_set_add(set, (struct strided_range){origin + type->true_lower_bound, count * type->size, 0, 1});
  else if (count == 1 && type->is_flat && blocks->list == nullptr)
    byte_set_add(set,
                 (struct strided_range){origin + blocks->offset, blocks->block_size, blocks->stride, blocks->count});
  else
    byte_set_add_repeated(set, get_element_bytes(type), origin, count, type->extent);
}
