/* The context of a call by the application that is in progress. If a call has not returned when the rank's next one
 * begins, it is either running a callback, or an exception or a longjmp from an error handler has unwound it. Only a
 * stack walk distinguishes the two cases. */
#ifndef SMPI_LEAKS_STATE_CALL_CONTEXT_H
#define SMPI_LEAKS_STATE_CALL_CONTEXT_H

#include "common/branch_hints.h"
#include "runtime/state/f2c/slot.h"
#include "runtime/state/ranks.h"
#include "runtime/state/run_state.h"

struct call_context {
  struct activation activation; /* first, so that a pointer to it converts to the context */
  struct rank* rank;
  stack_id root;
  stack_id stack;         /* captured on first use */
  stack_id caller;        /* the innermost frame only; captured on first use */
  uint64_t serial;        /* this_run.serial when the call began */
  const slot_id* awaited; /* the requests that the call may complete */
  int awaited_count;
};

/* Returns the innermost call whose wrapper is on the stack above `registers`, or nullptr. */
const struct call_context* call_context_find_enclosing(struct rank* rank, struct registers registers);

/* Returns the innermost call of a rank that is not running, or nullptr if it has none or its frame has been
 * overwritten. This may fault. */
const struct call_context* call_context_get_suspended(const struct rank* rank);

/* `frame` is that of the function that the application called. `outer` is the enclosing call, or nullptr. */
static inline void call_context_init_nested(struct call_context* context, struct rank* rank, stack_id root,
                                            const uintptr_t* frame, const struct call_context* outer)
{
  *context = (struct call_context){{frame, (const struct activation*)outer}, rank, root};
  context->serial = this_run.serial;
}

/* Like call_context_init_nested, but searches the stack for the enclosing call. */
static inline void call_context_init(struct call_context* context, struct rank* rank, stack_id root,
                                     const uintptr_t* frame)
{
  call_context_init_nested(context, rank, root, frame,
                           LIKELY(rank->current.context == nullptr)
                               ? nullptr
                               : call_context_find_enclosing(rank, processor_get_caller_registers(frame)));
}

static inline void call_context_make_current(const struct call_context* context)
{
  const uintptr_t* frame = context->activation.frame;
  context->rank->current = (struct active_call){context, frame, processor_get_caller_registers(frame).pc};
}

static inline void call_context_end(const struct call_context* context)
{
  context->rank->current.context = nullptr;
  if (UNLIKELY(context->activation.outer != nullptr))
    call_context_make_current((const struct call_context*)context->activation.outer);
}

static inline stack_id call_context_get_stack(struct call_context* context)
{
  if (context->stack == 0)
    context->stack = stacks_capture(&context->rank->view, context->root, &context->activation);
  return context->stack;
}

static inline stack_id call_context_get_caller(struct call_context* context)
{
  if (context->caller == 0)
    context->caller = stacks_capture_caller(&context->rank->view, context->root, &context->activation);
  return context->caller;
}

/* Returns an item with the call's rank, a new serial number and the current simulated time. */
struct item call_context_create_item(const struct call_context* context);

/* Like call_context_create_item, for an error with a `description`. The strings are not copied; `fix` may be nullptr.
 */
struct item call_context_create_described_item(const struct call_context* context, const char* description,
                                               const char* fix);

#endif
