#include "runtime/state/call_context.h"

#include "runtime/simgrid/sim.h"
#include "runtime/stacktrace/stack_walk.h"

struct frame_search {
  GHashTable* calls_by_frame;
  const struct call_context* found;
};

static bool is_wrapper_frame(struct registers registers, void* context)
{
  struct frame_search* search = context;
  search->found = stack_walk_is_module_frame(registers)
                      ? g_hash_table_lookup(search->calls_by_frame, (void*)registers.fp)
                      : nullptr;
  return search->found != nullptr;
}

[[gnu::noinline]] const struct call_context* call_context_find_enclosing(struct rank* rank, struct registers registers)
{
  if (rank->current.context == nullptr)
    return nullptr;
  /* The context of an unwound call must not be read, so the chain of outer calls cannot be followed. */
  if (rank->calls_by_frame == nullptr)
    rank->calls_by_frame = g_hash_table_new(nullptr, nullptr);
  g_hash_table_insert(rank->calls_by_frame, (void*)processor_get_frame_pointer(rank->current.frame),
                      (void*)rank->current.context);
  struct frame_search search = {rank->calls_by_frame, nullptr};
  stack_walk_find_frame(registers, is_wrapper_frame, &search);
  return search.found;
}

const struct call_context* call_context_get_suspended(const struct rank* rank)
{
  const struct active_call* call = &rank->current;
  bool is_intact = call->context != nullptr && processor_get_caller_registers(call->frame).pc == call->return_address &&
                   call->context->activation.frame == call->frame;
  return is_intact ? call->context : nullptr;
}

[[gnu::noinline]] struct item call_context_create_item(const struct call_context* context)
{
  return (struct item){.rank = context->rank->world_rank, .serial = ++this_run.serial, .time = sim_get_clock()};
}

[[gnu::noinline]] struct item call_context_create_described_item(const struct call_context* context,
                                                                 const char* description, const char* fix)
{
  struct item item = call_context_create_item(context);
  item.type = ITEM_DESCRIBED;
  item.described.what = description;
  item.fix = fix;
  return item;
}
