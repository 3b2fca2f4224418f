#include "runtime/stacktrace/fault_guard.h"

#include <stddef.h>

/* __builtin_setjmp takes only a few instructions, which matters: every send buffer is hashed under a guard twice. */
static constexpr size_t JUMP_BUFFER_LENGTH = 5;

static thread_local void** innermost_jump_buffer;

[[gnu::noinline]] bool fault_guard_run_callback(void (*callback)(void* context), void* context)
{
  void* jump_buffer[JUMP_BUFFER_LENGTH];
  void** outer_jump_buffer = innermost_jump_buffer;
  if (__builtin_setjmp(jump_buffer) != 0) {
    innermost_jump_buffer = outer_jump_buffer;
    return false;
  }
  innermost_jump_buffer = jump_buffer;
  callback(context);
  innermost_jump_buffer = outer_jump_buffer;
  return true;
}

bool fault_guard_is_active(void)
{
  return innermost_jump_buffer != nullptr;
}

[[gnu::noinline]] void fault_guard_abort_callback(void)
{
  __builtin_longjmp(innermost_jump_buffer, 1);
}
