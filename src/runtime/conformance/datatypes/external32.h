/* The external32 representation. */
#ifndef SMPI_LEAKS_DATATYPES_EXTERNAL32_H
#define SMPI_LEAKS_DATATYPES_EXTERNAL32_H

#include "runtime/objects/datatype.h"

/* Returns the size of one element of `type` in external32. */
int64_t external32_get_size(const struct datatype* type);

void external32_pack_buffer(struct typed_buffer source, void* packed);

/* Converts the whole basic elements among `byte_count` bytes. Returns their native size. */
int64_t external32_unpack_buffer(struct typed_buffer destination, const void* packed, int64_t byte_count);

/* Returns a new reference to the type that `type` denotes in an external32 file, where its portable constructors are
 * scaled by the sizes of that representation. */
struct datatype* external32_create_file_type(struct datatype* type);

#endif
