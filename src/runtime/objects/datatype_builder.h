/* Creates the type map of a derived type from its blocks, in time and memory proportional to the arguments. */
#ifndef SMPI_LEAKS_OBJECTS_DATATYPE_BUILDER_H
#define SMPI_LEAKS_OBJECTS_DATATYPE_BUILDER_H

#include "runtime/objects/datatype.h"

/* `count` blocks of `length` elements each. */
struct strided_blocks {
  int64_t start;
  int64_t length;
  int64_t count;
  int64_t stride;
  bool in_elements; /* `start` and `stride` count extents of the element instead of bytes */
};

/* The arguments of an indexed or struct type. */
struct block_list {
  int count;
  const int* lengths;
  int length;                         /* used if `lengths` is nullptr */
  const int* displacements;           /* in extents of the element */
  const MPI_Aint* byte_displacements; /* used if `displacements` is nullptr */
  struct datatype* const* elements;
  struct datatype* element; /* used if `elements` is nullptr */
};

/* These return a new reference, or nullptr if the size or a bound exceeds the range of MPI_Aint. Counts and lengths
 * must not be negative. A list with `elements` is padded to their alignment, as a C struct is, unless it has an upper
 * marker.
 */
struct datatype* datatype_create_strided(struct datatype* element, struct strided_blocks blocks);
struct datatype* datatype_create_listed(const struct block_list* list);

/* Replaces the bounds of `type`, which nothing else references yet, with markers. Returns `type`. If that is nullptr or
 * the upper bound overflows, releases it and returns nullptr. */
struct datatype* datatype_set_bounds(struct datatype* type, int64_t lower_bound, int64_t extent);

#endif
