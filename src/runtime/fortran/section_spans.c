#include "runtime/fortran/section_spans.h"

#include "runtime/checks/bounds/live_frames.h"
#include "runtime/loader/image.h"
#include "runtime/state/global_lock.h"
#include "runtime/state/heap_blocks.h"

static bool is_variable(uintptr_t address, const uintptr_t* frame)
{
  return image_find_by_address(address, &(struct image){}) ||
         live_frames_find_containing(&(struct call_context){.activation.frame = frame}, address,
                                     &(struct live_frame){});
}

/* Divides by the span, since a product with it may overflow. */
static bool exceeds_block(const struct array_descriptor* array, const struct heap_block* block)
{
  ptrdiff_t min_index = 0;
  ptrdiff_t max_index = 0;
  for (int i = 0; i < array->rank; i++) {
    ptrdiff_t distance = MAX(array_dimension_get_extent(array->dimensions[i]) - 1, 0) * array->dimensions[i].stride;
    *(distance < 0 ? &min_index : &max_index) += distance;
  }
  ptrdiff_t offset = (ptrdiff_t)(array->first_element - block->start);
  return -min_index > offset / array->span || max_index > ((ptrdiff_t)block->size - offset - 1) / array->span;
}

[[gnu::noinline]] bool section_spans_is_uninitialized(const struct array_descriptor* array, const uintptr_t* frame)
{
  global_lock_acquire();
  const struct heap_block* block = heap_blocks_find_containing(array->first_element);
  bool is_uninitialized = block != nullptr ? exceeds_block(array, block) : !is_variable(array->first_element, frame);
  global_lock_release();
  return is_uninitialized;
}
