#include "runtime/checks/bounds/buffer_bounds.h"

#include "common/branch_hints.h"
#include "runtime/checks/bounds/static_variables.h"
#include "runtime/checks/bounds/string_literals.h"
#include "runtime/state/heap_blocks.h"
#include "runtime/symbols/symbol_names.h"

#include <malloc.h>

/* A range that is more than this many bytes from the buffer's object is assumed to be in another, unknown object. */
static constexpr int64_t MAX_OVERRUN_DISTANCE = 1 << 20;

/* A heap block, a static, a local, or constants that have no symbol. */
struct allocation {
  int64_t start;
  int64_t end; /* equal to `start` if the object is unknown */
  bool is_heap_block;
  bool is_unnamed_constant;
  const char* symbol;
  struct variable* variable;
  bool may_be_inlined;
  struct live_frame frame; /* `frame.end` is 0 unless the address is on the stack */
};

/* Returns the heap block that ends at `address`, as after an off-by-one index, or nullptr. It requires that no other
 * block can begin there: `address` is unaligned, or is in malloc's padding. */
[[gnu::noinline]] static const struct heap_block* find_block_by_end(uintptr_t address)
{
  const struct heap_block* block = heap_blocks.has_folded_blocks ? nullptr : heap_blocks_find_containing(address - 1);
  return block != nullptr && block->kind != KIND_WINDOW &&
                 (address % sizeof(void* [2]) != 0 || malloc_usable_size((void*)block->start) > block->size)
             ? block
             : nullptr;
}

static struct allocation find_local_allocation(const struct live_frame* frame, int64_t address)
{
  struct variable_storage local;
  if (!variables_find_by_address(frame, (uintptr_t)address, &local))
    return (struct allocation){.frame = *frame};
  return (struct allocation){(int64_t)local.start, (int64_t)(local.start + local.size), .variable = local.variable,
                             local.may_be_inlined, *frame};
}

static struct allocation find_allocation(const struct call_context* context, int64_t address)
{
  struct live_frame frame;
  /* The stack takes precedence, because a coroutine's stack is also a heap block. */
  if (live_frames_find_containing(context, (uintptr_t)address, &frame))
    return find_local_allocation(&frame, address);
  const struct heap_block* block = heap_blocks_find_containing((uintptr_t)address);
  struct static_variable variable =
      block == nullptr ? static_variables_find_containing((uintptr_t)address) : (struct static_variable){};
  if (block == nullptr && variable.size == 0)
    block = find_block_by_end((uintptr_t)address);
  if (block != nullptr)
    return (struct allocation){(int64_t)block->start, (int64_t)(block->start + block->size), true};
  return (struct allocation){(int64_t)variable.start, (int64_t)(variable.start + variable.size),
                             .is_unnamed_constant = variable.size != 0 && variable.symbol == nullptr, variable.symbol};
}

static bool contains_range(const struct allocation* allocation, int64_t start, int64_t end)
{
  return allocation->start <= start && end <= allocation->end;
}

/* Whether `range`, which begins in `allocation`, overruns it. Separately allocated rows may have a constant stride, and
 * variables may be adjacent, but heap blocks are never adjacent. */
static bool is_range_overrun(const struct allocation* allocation, const struct strided_range* range,
                             struct buffer_origin origin)
{
  if (range_get_end(range) <= allocation->end)
    return false;
  if (range->start + range->length > allocation->end)
    return allocation->is_heap_block || !origin.has_addresses || !origin.is_one_element;
  return range->start + range->stride < allocation->end;
}

/* Whether the `length` bytes at `start`, which are outside the buffer's allocation `own`, are an overrun. Displacements
 * in units of elements rarely address another allocation. */
static bool is_displacement_overrun(const struct call_context* context, const struct allocation* own, int64_t start,
                                    int64_t length)
{
  if (own->start == own->end || start < own->start - MAX_OVERRUN_DISTANCE || start > own->end + MAX_OVERRUN_DISTANCE)
    return false;
  struct allocation other = find_allocation(context, start);
  return !own->is_heap_block || !contains_range(&other, start, start + length);
}

/* `*allocation` is the buffer's allocation on entry. If `bytes` has an overrun, returns true, with the overrun
 * allocation in `*allocation` and the offending range in `*overrun_range`. */
[[gnu::noinline]] static bool find_overrun(const struct call_context* context, const struct byte_set* bytes,
                                           struct buffer_origin origin, struct allocation* allocation,
                                           struct strided_range* overrun_range)
{
  const struct allocation own = *allocation;
  BYTE_SET_FOR_EACH (cursor, bytes) {
    const struct strided_range* range = &cursor.range;
    int64_t last_block = range_get_end(range) - range->length;
    if (contains_range(&own, range->start, range_get_end(range)))
      continue;
    *allocation = own;
    *overrun_range = *range;
    if (!origin.has_addresses &&
        ((!contains_range(&own, range->start, range->start + 1) &&
          is_displacement_overrun(context, &own, range->start, range->length)) ||
         (last_block >= own.end && is_displacement_overrun(context, &own, last_block, range->length))))
      return true;
    if (!contains_range(&own, range->start, range->start + 1))
      *allocation = find_allocation(context, range->start);
    if (allocation->start != allocation->end && is_range_overrun(allocation, range, origin))
      return true;
  }
  return false;
}

/* Sets `*local` to the variable in scope at `address`. Returns false if there is none, or if
 * `overrun_range` may belong to a temporary in the same stack slot. */
static bool find_overrun_local(const struct live_frame* frame, int64_t address,
                               const struct strided_range* overrun_range, struct variable_storage* local)
{
  if (!variables_find_in_scope(frame, (uintptr_t)address, local))
    return false;
  struct memory_extent extent = variables_get_max_extent(frame, local);
  return overrun_range->start < (int64_t)extent.start || range_get_end(overrun_range) > (int64_t)extent.end;
}

/* Describes the overrun in `item`. Returns false if the debug information shows that it is not certain. */
[[gnu::noinline]] static bool describe_overrun(const struct allocation* allocation, const struct interval* buffer,
                                               const struct strided_range* overrun_range, struct item* item)
{
  struct variable_storage local = {(uintptr_t)allocation->start, (size_t)(allocation->end - allocation->start)};
  if (allocation->variable != nullptr &&
      !find_overrun_local(&allocation->frame, MAX(buffer->start, allocation->start), overrun_range, &local))
    return false;
  const char* name = local.variable != nullptr ? variables_get_name(local.variable)
                                               : symbol_names_demangle_function(allocation->symbol);
  item->type = ITEM_OVERRUN;
  item->overrun = (struct overrun_item){{local.start, name},
                                        local.size,
                                        buffer->start - (int64_t)local.start,
                                        (uint64_t)(buffer->footprint.end - buffer->start)};
  const struct heap_block* block =
      allocation->is_heap_block ? heap_blocks_find_containing((uintptr_t)allocation->start) : nullptr;
  item->related[RELATION_ALLOCATED] = block == nullptr ? nullptr : traces_get(heap_block_get_stack(block));
  return true;
}

/* Narrows `constants` to the string literal at `address`, or if none is known, to the bytes from the buffer's start. */
[[gnu::noinline]] static void narrow_to_literal(const struct call_context* context, const struct interval* buffer,
                                                int64_t address, struct allocation* constants)
{
  struct memory_extent literal = string_literals_find_extent(
      context, (struct memory_extent){(uintptr_t)constants->start, (uintptr_t)constants->end},
      (struct memory_extent){(uintptr_t)address, (uintptr_t)buffer->footprint.end});
  constants->start = literal.end != 0 ? (int64_t)literal.start : MAX(constants->start, buffer->start);
  constants->end = literal.end != 0 ? (int64_t)literal.end : constants->end;
}

static struct stack_location get_stack_location(const struct allocation* allocation, int64_t address)
{
  if (allocation->frame.end == 0)
    return (struct stack_location){};
  struct variable_storage local = {.variable = allocation->variable};
  if (allocation->may_be_inlined)
    variables_find_in_scope(&allocation->frame, (uintptr_t)address, &local);
  return (struct stack_location){live_frames_create_snapshot(&allocation->frame),
                                 local.variable != nullptr && variables_is_inlined(local.variable) ? local.variable
                                                                                                   : nullptr};
}

bool buffer_bounds_find_overrun(const struct call_context* context, const struct interval* buffer,
                                struct buffer_origin origin, struct stack_location* location, struct item* item)
{
  /* The pointer argument may be outside the buffer, as for an array whose indexes start at 1. */
  bool points_into_buffer = (int64_t)origin.address >= buffer->start && (int64_t)origin.address < buffer->footprint.end;
  int64_t anchor = points_into_buffer ? (int64_t)origin.address : buffer->start;
  struct allocation allocation = find_allocation(context, anchor);
  if (UNLIKELY(allocation.is_unnamed_constant) && !origin.has_addresses)
    narrow_to_literal(context, buffer, anchor, &allocation);
  if (location != nullptr)
    *location = get_stack_location(&allocation, anchor);
  if (LIKELY(contains_range(&allocation, buffer->start, buffer->footprint.end)) ||
      (allocation.start == allocation.end && buffer->bytes.count == 1))
    return false;
  struct strided_range overrun_range;
  return find_overrun(context, &buffer->bytes, origin, &allocation, &overrun_range) &&
         describe_overrun(&allocation, buffer, &overrun_range, item);
}

[[gnu::noinline]] bool buffer_bounds_is_in_same_inlined_function(const struct call_context* context,
                                                                 const struct stack_location* location,
                                                                 const void* address)
{
  struct allocation allocation = find_allocation(context, (int64_t)address);
  const struct variable* variable = get_stack_location(&allocation, (int64_t)address).inlined_variable;
  return variable != nullptr && variables_has_same_function(variable, location->inlined_variable);
}
