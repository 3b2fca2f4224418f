/* The bytes of a datatype as a set of strided ranges, for the buffer checks. The set of one element is derived from the
 * type map on first use, and cached. */
#ifndef SMPI_LEAKS_OBJECTS_DATATYPE_BYTES_H
#define SMPI_LEAKS_OBJECTS_DATATYPE_BYTES_H

#include "runtime/objects/datatype.h"
#include "runtime/state/bytes/byte_set.h"

/* Adds to `set` the bytes of `count` elements, starting `index` elements after `address`. Adds nothing if `type` is
 * nullptr, or if one element exceeds the limit on the ranges of a set. */
void datatype_append_bytes(const struct datatype* type, struct byte_set* set, int64_t address, int64_t index,
                           int64_t count);

#endif
