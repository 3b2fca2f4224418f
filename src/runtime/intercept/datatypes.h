/* The datatypes of a call's arguments, for its observer. */
#ifndef SMPI_LEAKS_INTERCEPT_DATATYPES_H
#define SMPI_LEAKS_INTERCEPT_DATATYPES_H

#include "runtime/intercept/call.h"
#include "runtime/objects/datatype_bytes.h"

/* Returns nullptr unless `id` is the slot of a valid datatype handle. */
static inline const struct datatype* datatypes_get_type(slot_id id)
{
  const struct slot* slot = handle_table_get_slot(id);
  return slot_is_usable(slot) && slot->kind == KIND_DATATYPE ? datatype_from_handle((MPI_Datatype)slot->handle)
                                                             : nullptr;
}

#endif
