/* Grows an array without initializing the new elements, so that unused pages consume no physical memory. */
#ifndef SMPI_LEAKS_F2C_RESIZE_ARRAY_H
#define SMPI_LEAKS_F2C_RESIZE_ARRAY_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static inline bool resize_array(void* array_variable, size_t count, size_t element_size)
{
  void* array = nullptr;
  memcpy(&array, array_variable, sizeof array);
  /* reallocarray would call the hooked realloc, and re-enter the heap check while that is growing its own table. */
  array = count > SIZE_MAX / element_size ? nullptr : realloc(array, count * element_size);
  if (array != nullptr)
    memcpy(array_variable, &array, sizeof array);
  return array != nullptr;
}

/* Reallocates `array` to `count` elements. Returns false, with `array` unchanged, if memory allocation fails. */
#define RESIZE(array, count) resize_array(&(array), count, sizeof *(array))

/* Requests huge pages for the `size` bytes at `array` if it is large, since page faults dominate the cost of filling
 * it. */
static inline void advise_huge_pages(void* array, size_t size)
{
  constexpr size_t min_size = 4 << 20;
  size_t page_offset = (uintptr_t)array % (uintptr_t)sysconf(_SC_PAGESIZE);
  if (size >= min_size)
    madvise((char*)array - page_offset, page_offset + size, MADV_HUGEPAGE);
}

#endif
