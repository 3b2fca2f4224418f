#include "runtime/conformance/datatypes/packing.h"

#include "runtime/objects/datatype_cursor.h"

#include <glib.h>
#include <string.h>

/* Each function with this attribute is compiled once for each direction, and for each constant length. */
#define SPECIALIZED [[gnu::always_inline]] static inline

enum direction { PACK, UNPACK };

/* Copies the first and the last `part` of `length` bytes. */
SPECIALIZED void copy_ends(char* destination, const char* source, int64_t length, int64_t part)
{
  memcpy(destination, source, (size_t)part);
  memcpy(destination + length - part, source + length - part, (size_t)part);
}

/* Returns the end of the run in `packed`. A short run is copied without a call. */
SPECIALIZED char* copy_run(enum direction direction, char* memory, char* packed, int64_t length)
{
  char* destination = direction == PACK ? packed : memory;
  const char* source = direction == PACK ? memory : packed;
  if (length > 4 * (int64_t)sizeof(uint64_t))
    memmove(destination, source, (size_t)length);
  else if (length >= 2 * (int64_t)sizeof(uint64_t))
    copy_ends(destination, source, length, 2 * sizeof(uint64_t));
  else if (length >= (int64_t)sizeof(uint64_t))
    copy_ends(destination, source, length, sizeof(uint64_t));
  else if (length >= (int64_t)sizeof(uint32_t))
    copy_ends(destination, source, length, sizeof(uint32_t));
  else if (length >= (int64_t)sizeof(uint16_t))
    copy_ends(destination, source, length, sizeof(uint16_t));
  else
    memcpy(destination, source, 1);
  return packed + length;
}

SPECIALIZED void copy_each_run(enum direction direction, char* memory, int64_t length, int64_t stride, char* packed,
                               const char* packed_end)
{
  for (; packed < packed_end; memory += stride)
    packed = copy_run(direction, memory, packed, length);
}

/* Copies runs of `length` bytes at `stride`, up to `packed_end`. */
SPECIALIZED void copy_strided_runs(enum direction direction, char* memory, int64_t length, int64_t stride, char* packed,
                                   const char* packed_end)
{
  if (length == sizeof(uint64_t))
    copy_each_run(direction, memory, sizeof(uint64_t), stride, packed, packed_end);
  else if (length == sizeof(uint32_t))
    copy_each_run(direction, memory, sizeof(uint32_t), stride, packed, packed_end);
  else
    copy_each_run(direction, memory, length, stride, packed, packed_end);
}

SPECIALIZED void copy_listed_runs(enum direction direction, struct block_sequence blocks, uintptr_t origin,
                                  char* packed)
{
  int64_t packed_offset = 0;
  for (const struct listed_block* block = blocks.list; block < blocks.list + blocks.count; block++) {
    int64_t packed_end = block->packed_end;
    copy_run(direction, (char*)(origin + (uintptr_t)block->start), packed + packed_offset, packed_end - packed_offset);
    packed_offset = packed_end;
  }
}

/* Copies `byte_count` bytes of whole elements of the flat type `type`, whose first has its true lower bound at
 * `memory`. */
SPECIALIZED void copy_flat_array(enum direction direction, const struct datatype* type, char* memory, char* packed,
                                 int64_t byte_count)
{
  if (type->is_dense) {
    copy_run(direction, memory, packed, byte_count);
    return;
  }
  const char* packed_end = packed + byte_count;
  int64_t size = type->size;
  int64_t extent = type->extent;
  if (type->is_contiguous) {
    copy_strided_runs(direction, memory, size, extent, packed, packed_end);
    return;
  }
  struct block_sequence blocks = type->blocks;
  uintptr_t origin = (uintptr_t)memory + (uintptr_t)(blocks.offset - type->true_lower_bound);
  for (; packed < packed_end; packed += size, origin += (uintptr_t)extent) {
    if (blocks.list == nullptr)
      copy_strided_runs(direction, (char*)origin, blocks.block_size, blocks.stride, packed, packed + size);
    else
      copy_listed_runs(direction, blocks, origin, packed);
  }
}

/* The same for a type that is flat, or consists of blocks of one flat type. */
SPECIALIZED void copy_shallow_array(enum direction direction, const struct datatype* type, char* memory, char* packed,
                                    int64_t byte_count)
{
  if (type->is_flat) {
    copy_flat_array(direction, type, memory, packed, byte_count);
    return;
  }
  uintptr_t origin = (uintptr_t)memory - (uintptr_t)type->true_lower_bound;
  for (const char* packed_end = packed + byte_count; packed < packed_end; origin += (uintptr_t)type->extent) {
    for (int64_t i = 0; i < type->blocks.count; i++) {
      struct type_block block = datatype_get_block(type, i);
      copy_flat_array(direction, block.element, (char*)(origin + (uintptr_t)block.start), packed, block.size);
      packed += block.size;
    }
  }
}

SPECIALIZED void copy_bytes(enum direction direction, struct typed_buffer buffer, int64_t offset, int64_t byte_count,
                            char* packed)
{
  if (byte_count <= 0)
    return;
  if (datatype_is_one_run(buffer.type, offset + byte_count)) {
    copy_run(direction, typed_buffer_get_address(buffer, buffer.type->true_lower_bound + offset), packed, byte_count);
    return;
  }
  struct type_cursor cursor;
  type_cursor_init(&cursor, buffer.type, offset, byte_count, LEAF_SHALLOW);
  for (struct type_block leaves; type_cursor_advance(&cursor, &leaves); packed += leaves.size)
    copy_shallow_array(direction, leaves.element, typed_buffer_get_address(buffer, leaves.start), packed, leaves.size);
  type_cursor_destroy(&cursor);
}

void packing_pack_bytes(struct typed_buffer source, int64_t offset, int64_t byte_count, void* packed)
{
  copy_bytes(PACK, source, offset, byte_count, packed);
}

void packing_unpack_bytes(struct typed_buffer destination, int64_t offset, int64_t byte_count, const void* packed)
{
  copy_bytes(UNPACK, destination, offset, byte_count, (char*)packed);
}

void packing_copy_buffer(struct typed_buffer source, struct typed_buffer destination)
{
  int64_t byte_count = MIN(typed_buffer_get_size(source), typed_buffer_get_size(destination));
  if (datatype_is_one_run(source.type, byte_count)) {
    packing_unpack_bytes(destination, 0, byte_count, typed_buffer_get_address(source, source.type->true_lower_bound));
  } else if (datatype_is_one_run(destination.type, byte_count)) {
    packing_pack_bytes(source, 0, byte_count,
                       typed_buffer_get_address(destination, destination.type->true_lower_bound));
  } else {
    g_autofree void* packed = g_malloc((size_t)byte_count);
    packing_pack_bytes(source, 0, byte_count, packed);
    packing_unpack_bytes(destination, 0, byte_count, packed);
  }
}

/* Merges adjacent runs before it passes them to a visitor. */
struct run_merger {
  run_visitor* visit;
  void* context;
  int64_t start;
  int64_t length;
};

/* Returns false if the visitor has ended the traversal. */
static bool merge_runs(struct run_merger* merger, struct type_block leaves)
{
  int64_t length = leaves.element->is_dense ? leaves.size : leaves.element->size;
  for (; leaves.size > 0; leaves.size -= length, leaves.start += leaves.element->extent) {
    if (leaves.start != merger->start + merger->length) {
      if (merger->length != 0 && !merger->visit(merger->context, merger->start, merger->length))
        return false;
      merger->start = leaves.start;
      merger->length = 0;
    }
    merger->length += length;
  }
  return true;
}

void packing_visit_runs(const struct datatype* type, int64_t offset, int64_t byte_count, run_visitor* visit,
                        void* context)
{
  if (byte_count <= 0 || type->size == 0)
    return;
  if (datatype_is_one_run(type, offset + byte_count)) {
    visit(context, type->true_lower_bound + offset, byte_count);
    return;
  }
  struct run_merger merger = {visit, context};
  struct type_cursor cursor;
  type_cursor_init(&cursor, type, offset, byte_count, LEAF_CONTIGUOUS);
  bool is_active = true;
  for (struct type_block leaves; is_active && type_cursor_advance(&cursor, &leaves);)
    is_active = merge_runs(&merger, leaves);
  type_cursor_destroy(&cursor);
  if (is_active)
    visit(context, merger.start, merger.length);
}
