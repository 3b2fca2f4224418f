#include "runtime/objects/datatype_cursor.h"

#include <glib.h>

static struct type_block skip_elements(struct type_block array, int64_t count)
{
  return (struct type_block){array.element, array.start + count * array.element->extent,
                             array.size - count * array.element->size};
}

/* Returns the block at `index` of the first element of `array`. */
static struct type_block get_block_of_array(struct type_block array, int64_t index)
{
  struct type_block block = datatype_get_block(array.element, index);
  block.start += array.start - array.element->true_lower_bound;
  return block;
}

/* Returns the index of the block that contains the packed byte `*offset`, and makes `*offset` relative to it. */
static int64_t find_block(const struct block_sequence* blocks, int64_t* offset)
{
  if (blocks->list == nullptr) {
    int64_t index = *offset / blocks->block_size;
    *offset %= blocks->block_size;
    return index;
  }
  int64_t first = 0;
  for (int64_t last = blocks->count - 1; first < last;) {
    int64_t middle = first + (last - first) / 2;
    if (blocks->list[middle].packed_end <= *offset)
      first = middle + 1;
    else
      last = middle;
  }
  *offset -= first == 0 ? 0 : blocks->list[first - 1].packed_end;
  return first;
}

/* Continues with `inner`, which is part of the first element of the current array, and then with the block `next_index`
 * of that element. */
static void enter_element(struct type_cursor* cursor, struct type_block inner, int64_t next_index)
{
  cursor->frames[cursor->depth++] = (struct cursor_frame){cursor->array, next_index};
  cursor->array = inner;
}

static void enter_basic_element(struct type_cursor* cursor, int64_t offset)
{
  struct type_block array = cursor->array;
  enter_element(cursor,
                (struct type_block){datatype_from_handle(MPI_BYTE), array.start + offset, array.element->size - offset},
                0);
}

static void skip_bytes(struct type_cursor* cursor, int64_t offset)
{
  while (offset != 0) {
    const struct datatype* type = cursor->array.element;
    cursor->array = skip_elements(cursor->array, offset / type->size);
    offset %= type->size;
    if (offset == 0)
      return;
    if (type->blocks.count == 0) {
      enter_basic_element(cursor, offset);
      return;
    }
    int64_t index = find_block(&type->blocks, &offset);
    enter_element(cursor, get_block_of_array(cursor->array, index), index + 1);
  }
}

void type_cursor_init(struct type_cursor* cursor, const struct datatype* type, int64_t offset, int64_t byte_count,
                      enum leaf_kind leaf_kind)
{
  cursor->leaf_kind = leaf_kind;
  cursor->remaining_bytes = type->size == 0 ? 0 : byte_count;
  cursor->array = (struct type_block){(struct datatype*)type, type->true_lower_bound, INT64_MAX};
  cursor->depth = 0;
  cursor->frames =
      type->depth < INLINE_CURSOR_DEPTH ? cursor->inline_frames : g_new(struct cursor_frame, type->depth + 1);
  if (cursor->remaining_bytes > 0)
    skip_bytes(cursor, offset);
}

void type_cursor_destroy(struct type_cursor* cursor)
{
  if (cursor->frames != cursor->inline_frames)
    g_free(cursor->frames);
}

static bool is_leaf(const struct datatype* type, enum leaf_kind leaf_kind)
{
  if (leaf_kind == LEAF_UNIFORM)
    return type->uniform_element != nullptr && type->uniform_element->element_class != ELEMENT_PAIR;
  if (leaf_kind == LEAF_CONTIGUOUS)
    return type->is_contiguous;
  return type->is_flat || (type->blocks.element != nullptr && type->blocks.element->is_flat);
}

static void select_next_array(struct type_cursor* cursor)
{
  struct cursor_frame* frame = &cursor->frames[cursor->depth - 1];
  if (frame->next_index < frame->array.element->blocks.count) {
    cursor->array = get_block_of_array(frame->array, frame->next_index++);
  } else {
    cursor->array = skip_elements(frame->array, 1);
    cursor->depth--;
  }
}

bool type_cursor_advance(struct type_cursor* cursor, struct type_block* leaves)
{
  while (cursor->remaining_bytes > 0) {
    const struct datatype* type = cursor->array.element;
    if (cursor->array.size == 0) {
      select_next_array(cursor);
      /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every block has an element */
    } else if (cursor->remaining_bytes >= type->size && is_leaf(type, cursor->leaf_kind)) {
      *leaves = cursor->array;
      if (cursor->array.size <= cursor->remaining_bytes) {
        cursor->array.size = 0;
      } else {
        cursor->array = skip_elements(cursor->array, cursor->remaining_bytes / type->size);
        leaves->size -= cursor->array.size;
      }
      cursor->remaining_bytes -= leaves->size;
      return true;
    } else if (type->blocks.count == 0) {
      enter_basic_element(cursor, 0);
    } else {
      enter_element(cursor, get_block_of_array(cursor->array, 0), 1);
    }
  }
  return false;
}
