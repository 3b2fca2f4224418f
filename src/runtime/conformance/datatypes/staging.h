/* Presents a typed buffer to SMPI, which only ever transfers consecutive bytes. */
#ifndef SMPI_LEAKS_DATATYPES_STAGING_H
#define SMPI_LEAKS_DATATYPES_STAGING_H

#include "runtime/objects/datatype.h"

/* The slow path of staging_get_transport_type. */
MPI_Datatype staging_init_transport_type(struct datatype* type);

/* Returns SMPI's datatype for one packed element of `type`: the same handle for a basic type, and otherwise a dense one
 * of `type->size` bytes that matches any other and that SMPI does not copy. So counts and traces stay the program's. */
static inline MPI_Datatype staging_get_transport_type(struct datatype* type)
{
  return LIKELY(type->transport_type != nullptr) ? type->transport_type : staging_init_transport_type(type);
}

/* As staging_get_transport_type, but for a derived type SMPI selects the reduction algorithms that it would select for
 * its own derived type. The caller releases the result with transport_type_unref. */
MPI_Datatype staging_get_reduction_type(struct datatype* type);

struct staged_buffer {
  void* data; /* `count` elements of `transport_type`: the program's memory if that is dense, and otherwise a copy */
  int count;
  MPI_Datatype transport_type;
  struct typed_buffer original; /* holds a reference to its type */
  bool is_copy;
};

struct staged_buffer staging_begin_send(struct typed_buffer buffer);
struct staged_buffer staging_begin_receive(struct typed_buffer buffer);

/* Stores the first `received_bytes` in the program's buffer, and frees the copy. That is 0 for a send. */
void staging_end_transfer(struct staged_buffer* buffer, int64_t received_bytes);

#endif
