#include "runtime/scheduler/scheduled_call.h"

uintptr_t get_usable_handle(slot_id id)
{
  const struct slot* slot = handle_table_get_slot(id);
  return slot_is_usable(slot) ? slot->handle : 0;
}

int call_translate_rank(const struct call* call, int peer)
{
  return peer < 0 ? NO_RANK : call_get_communicator(call)->peers->world_ranks[peer];
}
