#include "runtime/intercept/pipeline.h"

#include <string.h>

struct pipeline pipeline;

/* Returns the handler of the first stage from `first_stage` on that has one, or nullptr. */
static call_handler* find_handler(int first_stage, enum call_id id)
{
  for (int stage = first_stage; stage < STAGE_COUNT; stage++) {
    if (pipeline.handlers[id][stage] != nullptr)
      return pipeline.handlers[id][stage];
  }
  return nullptr;
}

void pipeline_set_handler(enum pipeline_stage stage, enum call_id id, call_handler* handler)
{
  pipeline.handlers[id][stage] = handler;
  pipeline.routes[id] = find_handler(0, id) != nullptr ? ROUTE_DISPATCH : ROUTE_DIRECT;
}

void pipeline_set_implementation(enum call_id id, function implementation)
{
  pipeline.implementations[id] = implementation;
}

void pipeline_remove_handlers(enum pipeline_stage stage)
{
  for (enum call_id id = 0; id < CALL_COUNT; id++)
    pipeline_set_handler(stage, id, nullptr);
}

static call_result run_stages(int first_stage, const struct call* call)
{
  call_handler* handler = find_handler(first_stage, call->row->id);
  if (handler != nullptr)
    return handler(call);
  machine_word returned = pipeline_invoke_function(pipeline.implementations[call->row->id], call, MAX_PARAMETERS);
  return call_row_has_flag(call->row, FLAG_RETURNS_HANDLE) ? (call_result)returned : (int)returned;
}

[[gnu::noinline]] call_result pipeline_dispatch_call(const struct call* call)
{
  return call_is_skipped(call) ? call->result : run_stages(0, call);
}

call_result pipeline_forward_call(enum pipeline_stage current_stage, const struct call* call)
{
  return run_stages(current_stage + 1, call);
}

call_result pipeline_forward_new_call(enum pipeline_stage current_stage, const struct call* parent, enum call_id id,
                                      const machine_word* arguments)
{
  struct call call = {.context = parent->context, .row = &call_rows[id], .binding = BINDING_C};
  memcpy(&call.arguments[1], arguments, MAX_PARAMETERS * sizeof *arguments);
  return pipeline_forward_call(current_stage, &call);
}
