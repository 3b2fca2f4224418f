#include "runtime/intercept/datatypes.h"

#include "runtime/intercept/observers.h"

static void record_type_contents(struct call* call)
{
  if (call->result != MPI_SUCCESS)
    return;
  const struct type_contents* contents = datatype_from_handle(call_get_pointer(call, P_TYPE))->contents;
  for (int i = 0; i < contents->type_count; i++) {
    struct handle_argument component = call_get_handle_at(call, KIND_DATATYPE, call_get_pointer(call, P_NEW_TYPES), i);
    slot_id id = handles_acquire_reference(&call->context, KIND_DATATYPE, component);
    if (id != 0)
      handle_table_get_slot(id)->bytes = (uint64_t)contents->types[i]->size;
  }
}

static void record_predefined_type(struct call* call)
{
  if (call->result != MPI_SUCCESS)
    return;
  uintptr_t handle = *(const uintptr_t*)call_get_pointer(call, P_PREDEFINED_TYPE);
  if (handle_table_find_slot(handle) == 0)
    handles_register_default(KIND_DATATYPE, handle);
}

const struct observer observer_type_contents = {nullptr, record_type_contents};
const struct observer observer_predefined_type = {nullptr, record_predefined_type};
