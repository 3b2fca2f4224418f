/* The observer of the calls that assign a name to a handle. */
#include "runtime/intercept/call.h"
#include "runtime/intercept/observers.h"

/* Returns 0 if the handle has been freed during the call. */
static slot_id get_first_argument_slot(const struct call* call)
{
  slot_id id = call->slots[1];
  return handles_is_reference_live(&call->context, id) ? id : 0;
}

static void record_name(struct call* call)
{
  if (call->result == MPI_SUCCESS && get_first_argument_slot(call) != 0)
    handle_table_set_name(get_first_argument_slot(call), g_strdup(call_get_pointer(call, P_NAME)));
}

const struct observer observer_set_name = {nullptr, record_name};
