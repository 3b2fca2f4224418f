/* The array descriptor of gfortran 8 and later. No installed header declares it. */
#ifndef SMPI_LEAKS_BYTES_ARRAY_DESCRIPTOR_H
#define SMPI_LEAKS_BYTES_ARRAY_DESCRIPTOR_H

#include <stddef.h>
#include <stdint.h>

struct array_descriptor {
  uintptr_t first_element;
  ptrdiff_t offset;
  size_t element_size;
  int version;
  unsigned char rank;
  unsigned char type;
  short attribute;
  ptrdiff_t span; /* the unit of the strides; it exceeds `element_size` for a pointer to components */
  struct array_dimension {
    ptrdiff_t stride;
    ptrdiff_t lower_bound;
    ptrdiff_t upper_bound;
  } dimensions[];
};

/* It is 0 for the last dimension of an assumed-size array. */
static inline ptrdiff_t array_dimension_get_extent(struct array_dimension dimension)
{
  return dimension.upper_bound < dimension.lower_bound ? 0 : dimension.upper_bound - dimension.lower_bound + 1;
}

/* Returns the distance in bytes between neighbouring elements along the dimension `index`. */
static inline ptrdiff_t array_descriptor_get_byte_stride(const struct array_descriptor* array, int index)
{
  ptrdiff_t element_size = (ptrdiff_t)array->element_size;
  return array->dimensions[index].stride * (array->span > element_size ? array->span : element_size);
}

static inline bool array_descriptor_is_contiguous(const struct array_descriptor* array)
{
  bool is_contiguous = true;
  ptrdiff_t size = (ptrdiff_t)array->element_size;
  for (int i = 0; i < array->rank; i++) {
    ptrdiff_t extent = array_dimension_get_extent(array->dimensions[i]);
    is_contiguous &= extent == 1 || array_descriptor_get_byte_stride(array, i) == size;
    size *= extent;
  }
  return is_contiguous || size == 0;
}

#endif
