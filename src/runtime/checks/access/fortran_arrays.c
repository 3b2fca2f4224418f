#include "runtime/checks/access/fortran_arrays.h"

#include "runtime/checks/access/shadow_memory.h"
#include "runtime/state/bytes/array_descriptor.h"

struct array_access {
  struct access_site site;
  enum access_kind kind;
  const char* copy; /* the new values of the next elements, or nullptr if every byte is accessed */
};

static void check_elements(struct array_access* access, uintptr_t start, size_t size)
{
  if (access->copy == nullptr) {
    accesses_check_range(access->site, start, size, access->kind);
    return;
  }
  if (shadow_memory_can_conflict(start, size, access->kind)) {
    for (size_t i = 0; i < size; i++) {
      if (((const char*)start)[i] != access->copy[i])
        accesses_check_range(access->site, start + i, 1, access->kind);
    }
  }
  access->copy += size;
}

/* Checks the subarray that begins at `start` and spans the first `dimension_count` dimensions. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each dimension */
static void check_subarray(struct array_access* access, const struct array_descriptor* array, int dimension_count,
                           uintptr_t start)
{
  if (dimension_count == 0) {
    check_elements(access, start, array->element_size);
    return;
  }
  struct array_dimension outermost = array->dimensions[dimension_count - 1];
  ptrdiff_t extent = array_dimension_get_extent(outermost);
  if (dimension_count == 1 && outermost.stride == 1) {
    check_elements(access, start, (size_t)extent * array->element_size);
    return;
  }
  for (ptrdiff_t index = 0; index < extent; index++)
    check_subarray(access, array, dimension_count - 1,
                   start + (size_t)(index * outermost.stride) * array->element_size);
}

static void check_array(struct array_access access, const struct array_descriptor* array)
{
  if (array != nullptr && array->first_element != 0 && array->first_element != (uintptr_t)access.copy)
    check_subarray(&access, array, array->rank, array->first_element);
}

void fortran_arrays_check_access(struct access_site site, uintptr_t descriptor, enum access_kind kind)
{
  check_array((struct array_access){site, kind}, (const void*)descriptor);
}

void fortran_arrays_check_copy_back(struct access_site site, uintptr_t descriptor, uintptr_t copy)
{
  check_array((struct array_access){site, ACCESS_STORE, (const char*)copy}, (const void*)descriptor);
}
